#include "ops/cpu/conv/conv.h"

#include <limits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/gemm/test_values.h"
#include "ops/cpu/isa_test_fixture.h"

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
      {"depthwise", SquareWindow(15, 3, 1), 157, 1, 1},
      {"strided depthwise",
       {2, {Axis(9, 5, 2, 2, 1), Axis(23, 3, 2, 1, 0, 2)}},
       32,
       1,
       1},
      {"depthwise on padding alone", {1, {Axis(4, 2, 1, 3, 3)}}, 3, 1, 1},
      {"no images", {0, {Axis(4, 2)}}, 1, 3, 2},
      {"no filters", {1, {Axis(4, 2)}}, 1, 0, 2},
      {"no channels", SquareWindow(4, 3, 1), 1, 3, 0},
      {"no input pixels", {1, {Axis(0, 2, 1, 2, 2)}}, 1, 3, 2},
  };
}

template <typename T>
std::vector<double> PlainLoop(const Window& window, const FilterShape& shape,
                              const std::vector<T>& input,
                              const std::vector<T>& weights,
                              const Epilogue<T>& epilogue) {
  std::vector<double> output;
  for (int64_t p = 0; p < window.images * window.output_pixels(); ++p) {
    const std::vector<PlainTap> taps = PlainTaps(window, p);
    for (int64_t m = 0; m < shape.groups * shape.filters; ++m) {
      double sum = 0;
      for (int64_t t = 0; t < shape.taps; ++t) {
        if (!taps[t].on_input) continue;
        const int64_t first =
            (taps[t].pixel * shape.groups + m / shape.filters) * shape.channels;
        for (int64_t c = 0; c < shape.channels; ++c) {
          sum += double{input[first + c]} *
                 weights[(m * shape.channels + c) * shape.taps + t];
        }
      }
      if (epilogue.bias != nullptr) sum += epilogue.bias[m];
      if (epilogue.residual != nullptr) sum += epilogue.residual[output.size()];
      output.push_back(Activated(epilogue.activation, sum));
    }
  }
  return output;
}

// With an activation come a bias and a residual.
template <typename T>
void Check(const Case& test, const Activation& activation) {
  SCOPED_TRACE(test.name);
  const Window& window = test.window;
  const FilterShape shape = {test.groups, test.filters, test.channels,
                             KernelTaps(window)};
  const int64_t filters = shape.groups * shape.filters;
  const int64_t depth = shape.channels * shape.taps;
  const auto input = RandomValues<T>(
      window.images * window.input_pixels() * shape.groups * shape.channels, 1);
  const auto weights = RandomValues<T>(filters * depth, 2);
  const auto bias = RandomValues<T>(filters, 3);
  const auto residual =
      RandomValues<T>(window.images * window.output_pixels() * filters, 4);
  Epilogue<T> epilogue;
  if (activation.kind != Activation::Kind::kNone) {
    epilogue = {bias.data(), residual.data(), filters, activation};
  }

  const auto packed = *PackedFilters<T>::Pack(weights.data(), shape);
  const auto run = [&](int threads) {
    ThreadPool pool(threads);
    const ConvPlan<T> plan(window, shape, threads);
    std::vector<T> output(residual.size(), 99);
    plan.Run({input.data(), packed.data(), output.data(), epilogue},
             Host().Allocate(plan.scratch_bytes())->get(), pool);
    return output;
  };
  const std::vector<T> actual = run(1);
  const auto expected = PlainLoop(window, shape, input, weights, epilogue);
  for (size_t i = 0; i < actual.size(); ++i) {
    ASSERT_NEAR(actual[i], expected[i],
                (depth + 8) * std::numeric_limits<T>::epsilon())
        << "at " << i;
  }
  for (const int threads : {2, 5}) EXPECT_TRUE(run(threads) == actual);
}

using ConvTest = OnEveryIsa;
INSTANTIATE_TEST_SUITE_P(, ConvTest, EveryIsa(), IsaName);

TEST_P(ConvTest, MatchesPlainLoop) {
  for (const Activation activation :
       {Activation(), Activation::Clamp(-1, 2), Activation::Gelu()}) {
    for (const Case& test : Cases()) Check<float>(test, activation);
  }
}

TEST(DoubleConvTest, MatchesPlainLoop) {
  for (const Case& test : Cases()) {
    Check<double>(test, Activation::Clamp(-5, 5));
  }
}

}  // namespace
}  // namespace tenon::cpu
