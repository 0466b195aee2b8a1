#include "ops/cpu/conv/conv.h"

#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/conv/guarded_conv.h"
#include "ops/cpu/conv/plain_conv.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/conv/winograd_plan.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/test_values.h"

namespace tenon::cpu {
namespace {

struct Case {
  const char* name;
  Window window;
  int64_t groups, filters, channels;
};

std::vector<Case> Cases() {
  return {
      {"pointwise", {2, {Axis(13, 1), Axis(11, 1)}}, 1, 37, 67},
      {"strided pointwise", SquareWindow(9, 1, 2), 1, 16, 24},
      {"padded pointwise", {1, {Axis(3, 1, 1, 2, 1)}}, 1, 5, 3},
      {"3x3", SquareWindow(7, 3, 1), 1, 83, 70},
      {"runs longer than a slab", SquareWindow(3, 2, 1), 1, 17, 530},
      {"stem", SquareWindow(37, 7, 2), 1, 20, 3},
      {"kernel wider than the image", SquareWindow(2, 7, 1), 1, 4, 2},
      {"1-D", {3, {Axis(301, 10, 3, 4, 0)}}, 1, 9, 1},
      {"dilated",
       {2, {Axis(9, 3, 1, 2, 3, 2), Axis(8, 2, 2, 0, 4, 3)}},
       1,
       7,
       5},
      {"3-D",
       {2, {Axis(4, 2), Axis(5, 3, 2, 1, 1), Axis(6, 3, 1, 0, 2)}},
       1,
       6,
       4},
      {"4-D",
       {1, {Axis(3, 2), Axis(3, 2, 1, 1), Axis(2, 1), Axis(4, 3)}},
       2,
       3,
       2},
      {"grouped", SquareWindow(12, 3, 1), 3, 19, 9},
      {"channel multiplier", SquareWindow(6, 3, 2), 5, 2, 1},
      {"groups of four", SquareWindow(16, 3, 1), 9, 4, 4},
      {"groups of three",
       {2, {Axis(5, 3, 2, 1, 1), Axis(29, 3, 2, 2, 2, 2)}},
       7,
       3,
       3},
      {"groups of sixteen", SquareWindow(7, 3, 1), 3, 16, 16},
      {"strided groups of twelve", SquareWindow(37, 3, 2), 2, 12, 10},
      {"groups of eight", SquareWindow(6, 3, 1), 5, 8, 24},
      {"groups of three filters", SquareWindow(5, 1, 1), 2, 3, 1024},
      {"groups of an odd depth", SquareWindow(5, 3, 1), 2, 16, 15},
      {"groups that halve", {1, {Axis(20, 2)}}, 21, 1, 2},
      {"groups without channels", SquareWindow(3, 1, 1), 3, 2, 0},
      {"deep groups of few filters", SquareWindow(5, 3, 1), 3, 2, 21},
      {"three filters", SquareWindow(10, 9, 1), 1, 3, 37},
      {"seven filters", SquareWindow(5, 1, 1), 1, 7, 2100},
      {"13x13 depthwise", SquareWindow(15, 13, 1), 17, 1, 1},
      {"strided 7x7 depthwise", SquareWindow(21, 7, 2), 16, 1, 1},
      {"long dilated depthwise", {2, {Axis(50, 31, 1, 60, 0, 2)}}, 16, 1, 1},
      {"3-D depthwise",
       {2, {Axis(5, 3, 2, 4, 1, 2), Axis(4, 3, 1, 1, 1), Axis(11, 3, 1, 1, 1)}},
       20,
       1,
       1},
      {"depthwise column", {1, {Axis(9, 5, 1, 2, 2), Axis(9, 1)}}, 16, 1, 1},
      {"dilated depthwise",
       {1, {Axis(6, 5, 1, 4, 4, 2), Axis(37, 5, 1, 7, 3, 3)}},
       18,
       1,
       1},
      {"depthwise dilated beyond the image",
       {1, {Axis(5, 3, 1, 9, 9, 9)}},
       16,
       1,
       1},
      {"depthwise", SquareWindow(15, 3, 1), 157, 1, 1},
      {"strided depthwise",
       {2, {Axis(9, 5, 2, 2, 1), Axis(23, 3, 2, 1, 0, 2)}},
       32,
       1,
       1},
      {"5x5 depthwise", SquareWindow(17, 5, 1), 19, 1, 1},
      {"strided 5x5 depthwise", SquareWindow(19, 5, 2), 16, 1, 1},
      {"strided 3x3 depthwise", SquareWindow(18, 3, 2), 24, 1, 1},
      {"7x7 depthwise", SquareWindow(5, 7, 1), 33, 1, 1},
      {"1-D depthwise", {2, {Axis(21, 3, 1, 9, 10)}}, 16, 1, 1},
      {"depthwise with dilated rows",
       {2, {Axis(7, 2, 1, 5, 5, 3), Axis(9, 3)}},
       17,
       1,
       1},
      {"depthwise on padding alone", {1, {Axis(4, 2, 1, 3, 3)}}, 3, 1, 1},
      {"no images", {0, {Axis(4, 2)}}, 1, 3, 2},
      {"no filters", {1, {Axis(4, 2)}}, 1, 0, 2},
      {"no channels", SquareWindow(4, 3, 1), 1, 3, 0},
      {"no input pixels", {1, {Axis(0, 2, 1, 2, 2)}}, 1, 3, 2},
  };
}

std::vector<Case> WinogradCases() {
  return {
      {"whole tiles", SquareWindow(16, 3, 1), 1, 64, 32},
      {"ragged tiles and panels",
       {2, {Axis(15, 3), Axis(22, 3, 1, 2, 0)}},
       1,
       80,
       48},
      {"several blocks of tiles", SquareWindow(44, 3, 1), 1, 16, 16},
      {"several blocks of channels", SquareWindow(12, 3, 1), 1, 64, 272},
      {"dilated",
       {1, {Axis(15, 3, 1, 2, 2, 2), Axis(23, 3, 1, 3, 3, 3)}},
       1,
       32,
       32},
      {"three taps", {2, {Axis(401, 3, 1, 1, 1)}}, 1, 64, 64},
      {"four taps", {1, {Axis(203, 4, 1, 0, 3)}}, 1, 64, 64},
      {"five taps on many lines",
       {1, {Axis(9, 1, 1, 1, 1), Axis(40, 5, 1, 2, 2)}},
       1,
       32,
       48},
      {"two runs", {2, {Axis(301, 7, 1, 9, 9, 3)}}, 1, 48, 64},
      {"three runs", {1, {Axis(499, 11, 1, 25, 25, 5)}}, 1, 32, 32},
      {"ragged channels and filters", SquareWindow(20, 3, 1), 1, 69, 37},
      {"5x5", {2, {Axis(9, 5, 1, 2, 2), Axis(28, 5, 1, 2, 2)}}, 1, 24, 20},
      {"strided and dilated layers of two runs",
       {2, {Axis(17, 3, 2, 1, 0, 2), Axis(80, 9, 1, 4, 4)}},
       1,
       32,
       16},
      {"3x3x3",
       {2, {Axis(3, 3, 1, 1, 1), Axis(8, 3, 1, 1, 1), Axis(12, 3, 1, 1, 1)}},
       1,
       32,
       17},
      {"1x3x3 with an image of padding",
       {1, {Axis(6, 1, 1, 1, 0), Axis(8, 3, 1, 1, 1), Axis(8, 3, 1, 1, 1)}},
       1,
       32,
       32},
  };
}

template <typename T>
std::vector<double> PlainLoop(const Window& window, const FilterShape& shape,
                              const std::vector<T>& input,
                              const std::vector<T>& weights,
                              const Epilogue<T>& epilogue) {
  std::vector<double> output =
      ConvolvePlainly(window, shape, input, weights).sums;
  for (size_t i = 0; i < output.size(); ++i) {
    if (epilogue.bias != nullptr)
      output[i] += epilogue.bias[i % (shape.groups * shape.filters)];
    if (epilogue.residual != nullptr) output[i] += epilogue.residual[i];
    output[i] = Activated(epilogue.activation, output[i]);
  }
  return output;
}

enum class Extras { kNone, kBias, kBiasAndResidual };

// With `odd`, one input takes that value.
template <typename T>
void Check(const Case& test, Extras extras, const Activation& activation,
           std::optional<T> odd = {}) {
  SCOPED_TRACE(test.name);
  const Window& window = test.window;
  const FilterShape shape = {test.groups, test.filters, test.channels,
                             KernelTaps(window)};
  const int64_t filters = shape.groups * shape.filters;
  const int64_t depth = shape.channels * shape.taps;
  auto input = RandomValues<T>(
      window.images * window.input_pixels() * shape.groups * shape.channels, 1);
  const auto weights = RandomValues<T>(filters * depth, 2);
  const auto bias = RandomValues<T>(filters, 3);
  const auto residual =
      RandomValues<T>(window.images * window.output_pixels() * filters, 4);
  if (odd) input[input.size() / 2] = *odd;
  const Epilogue<T> epilogue = {
      extras != Extras::kNone ? bias.data() : nullptr,
      extras == Extras::kBiasAndResidual ? residual.data() : nullptr, filters,
      activation};

  ThreadPool packers(3);
  const auto packed = *PackedFilters<T>::Pack(weights.data(), shape, packers);
  const auto run = [&](int threads) {
    ThreadPool pool(threads);
    std::vector<T> output(residual.size(), 99);
    const auto follow = [&](const auto& plan) {
      plan.Run({input.data(), packed.data(), output.data(), epilogue},
               Host().Allocate(plan.scratch_bytes())->get(), pool);
    };
    if constexpr (std::is_same_v<T, float>) {
      const auto profile =
          FilterProfile::Of(packed.data(), shape, window, pool);
      follow(GuardedConvPlan(window, shape, threads, profile));
    } else {
      follow(ConvPlan<T>(window, shape, threads));
    }
    return output;
  };
  const std::vector<T> actual = run(1);
  const auto expected = PlainLoop(window, shape, input, weights, epilogue);
  // Interpolating from eight points magnifies each rounding.
  const auto winograd =
      WinogradPlan::For(window, shape.channels, shape.filters);
  const int growth = winograd && winograd->points == 8 ? 2 : 1;
  for (size_t i = 0; i < actual.size(); ++i) {
    if (std::isinf(expected[i]) && actual[i] == expected[i]) continue;
    ASSERT_NEAR(actual[i], expected[i],
                growth * (depth + 8) * std::numeric_limits<T>::epsilon())
        << "at " << i;
  }
  for (const int threads : {2, 5}) EXPECT_TRUE(run(threads) == actual);
}

using ConvTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, ConvTest, EveryCpu(), CpuName);

void CheckEpilogues(const Case& test) {
  Check<float>(test, Extras::kNone, {});
  Check<float>(test, Extras::kBias, Activation::Clamp(-1, 2));
  Check<float>(test, Extras::kBias, Ripple());
  Check<float>(test, Extras::kBiasAndResidual, Ripple());
}

TEST_P(ConvTest, MatchesPlainLoop) {
  for (const Case& test : Cases()) CheckEpilogues(test);
}

TEST_P(ConvTest, WinogradMatchesPlainLoop) {
  for (const Case& test : WinogradCases()) {
    EXPECT_TRUE(WinogradPlan::For(test.window, test.channels, test.filters))
        << test.name;
    CheckEpilogues(test);
  }
}

TEST_P(ConvTest, AnInfinityReachesOnlyItsOwnWindows) {
  for (const Case& test : WinogradCases())
    Check<float>(test, Extras::kBiasAndResidual, {}, INFINITY);
}

// Of an image whose first channel is zero, but for one input. Its other zeros
// lie in patches as a ReLU's do.
std::vector<float> ConvolveSparse(const Window& window,
                                  const FilterShape& shape,
                                  const std::vector<float>& weights,
                                  float odd_input) {
  auto input = RandomValues<float>(window.input_pixels() * shape.channels, 1);
  for (int64_t i = 0; i < std::ssize(input); ++i) {
    const int64_t patch = i / shape.channels / 17, channel = i % shape.channels;
    if (channel == 0 || (patch + channel * channel) % 3 != 0)
      input[i] = i % 2 == 0 ? 0.F : -0.F;
  }
  input[shape.channels] = odd_input;
  ThreadPool pool(1);
  const ConvPlan<float> plan(window, shape, 1);
  std::vector<float> output(window.output_pixels() * shape.filters);
  plan.Run({input.data(),
            PackedFilters<float>::Pack(weights.data(), shape, pool)->data(),
            output.data()},
           Host().Allocate(plan.scratch_bytes())->get(), pool);
  return output;
}

// An infinite weight in the last filter keeps all of them from skipping.
TEST_P(ConvTest, SkippingZerosChangesNoBit) {
  for (const auto [kernel, channels] :
       {std::pair(1, 16), {1, 1101}, {3, 75}, {5, 7}, {1, 40}}) {
    const Window window = SquareWindow(11, kernel, 1);
    const FilterShape shape = {1, 150, channels, KernelTaps(window)};
    auto weights =
        RandomValues<float>(shape.filters * channels * shape.taps, 2);
    const std::vector<float> skipped =
        ConvolveSparse(window, shape, weights, 0);
    EXPECT_TRUE(
        std::isnan(ConvolveSparse(window, shape, weights, NAN)[shape.filters]));
    weights[(shape.filters - 1) * channels * shape.taps] = INFINITY;
    const std::vector<float> whole = ConvolveSparse(window, shape, weights, 0);
    for (size_t i = 0; i < whole.size(); ++i) {
      if ((i + 1) % shape.filters == 0) {
        ASSERT_TRUE(std::isnan(whole[i])) << "zero times infinity, at " << i;
      } else {
        ASSERT_EQ(std::bit_cast<uint32_t>(skipped[i]),
                  std::bit_cast<uint32_t>(whole[i]))
            << "at " << i;
      }
    }
  }
}

// However groups lie in vectors, the padding's zeros are multiplied.
TEST_P(ConvTest, AnInfiniteWeightInThePaddingMakesNan) {
  constexpr int64_t kSize = 9, kGroups = 5;
  const Window window = SquareWindow(kSize, 3, 1);
  for (const int64_t width : {2, 4, 8, 16, 20}) {
    const FilterShape shape = {kGroups, width, width, 9};
    const int64_t filters = kGroups * width, odd_filter = filters - 2;
    auto weights = RandomValues<float>(filters * width * shape.taps, 2);
    weights[(odd_filter * width + 1) * shape.taps] = INFINITY;  // Top left.
    const std::vector<float> input(kSize * kSize * filters, 1);
    std::vector<float> output(input.size());
    ThreadPool pool(1);
    const ConvPlan<float> plan(window, shape, 1);
    plan.Run({input.data(),
              PackedFilters<float>::Pack(weights.data(), shape, pool)->data(),
              output.data()},
             Host().Allocate(plan.scratch_bytes())->get(), pool);
    for (int64_t i = 0; i < std::ssize(output); ++i) {
      const int64_t pixel = i / filters;
      const int expected = i % filters != odd_filter             ? FP_NORMAL
                           : pixel < kSize || pixel % kSize == 0 ? FP_NAN
                                                                 : FP_INFINITE;
      ASSERT_EQ(std::fpclassify(output[i]), expected)
          << width << " filters, at " << i;
    }
  }
}

TEST(DoubleConvTest, MatchesPlainLoop) {
  for (const Case& test : Cases()) {
    Check<double>(test, Extras::kBiasAndResidual, Activation::Clamp(-5, 5));
  }
}

}  // namespace
}  // namespace tenon::cpu
