#include "ops/cpu/pool/pool.h"

#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/test_values.h"

namespace tenon::cpu {
namespace {

struct Case {
  int64_t outputs() const { return window.images * window.output_pixels(); }
  int64_t inputs() const { return window.images * window.input_pixels(); }

  const char* name;
  Window window;
  int64_t channels;
};

// One more window than fits, as with ceil_mode.
WindowAxis Overhanging(WindowAxis axis) {
  ++axis.output;
  return axis;
}

std::vector<Case> Cases() {
  return {
      {"3x3 by 2", SquareWindow(29, 3, 2), 91},
      {"1-D", {3, {Axis(17, 4, 3, 2, 1)}}, 1},
      {"whole image", {2, {Axis(5, 5), Axis(4, 4)}}, 16},
      {"dilated", {2, {Axis(8, 2, 1, 1, 1, 3), Axis(9, 3, 2, 0, 2, 2)}}, 5},
      {"overhanging",
       {1, {Overhanging(Axis(6, 3, 2, 1, 1)), Overhanging(Axis(5, 2, 2))}},
       9},
      {"3-D", {2, {Axis(4, 2), Axis(5, 3, 2, 1, 1), Axis(3, 2, 1, 0, 1)}}, 3},
      {"padding alone", {1, {Axis(2, 2, 1, 3, 3)}}, 2},
      {"no images", {0, {Axis(4, 2)}}, 3},
      {"no channels", {1, {Axis(4, 2)}}, 0},
  };
}

template <typename T>
struct Maxima {
  std::vector<T> values;
  std::vector<int64_t> indices;
};

template <typename T>
Maxima<T> PlainMax(const Case& test, const std::vector<T>& input,
                   PixelOrder order) {
  const int64_t pixels = test.window.input_pixels();
  Maxima<T> maxima;
  for (int64_t p = 0; p < test.outputs(); ++p) {
    const std::vector<PlainTap> taps = PlainTaps(test.window, p);
    for (int64_t c = 0; c < test.channels; ++c) {
      T best = std::is_integral_v<T> ? std::numeric_limits<T>::min()
                                     : -std::numeric_limits<T>::infinity();
      int64_t index = -1;
      for (const PlainTap& tap : taps) {
        if (!tap.on_input) continue;
        const T value = input[tap.pixel * test.channels + c];
        if (index >= 0 && value <= best) continue;
        best = value;
        index = (tap.pixel / pixels * test.channels + c) * pixels +
                (order == PixelOrder::kRowMajor ? tap.pixel % pixels
                                                : tap.column_major_pixel);
      }
      maxima.values.push_back(best);
      maxima.indices.push_back(index);
    }
  }
  return maxima;
}

template <typename T>
void CheckMax(const Case& test, PixelOrder order, int threads) {
  SCOPED_TRACE(test.name);
  const auto input = RandomValues<T>(test.inputs() * test.channels, 1);
  const Maxima<T> expected = PlainMax(test, input, order);
  ThreadPool pool(threads);
  const PoolPlan plan(test.window, test.channels, threads);
  const Buffer scratch = *Host().Allocate(plan.scratch_bytes());

  std::vector<T> values(expected.values.size());
  plan.Max(input.data(), values.data(), scratch.get(), pool);
  EXPECT_EQ(values, expected.values);

  values.assign(values.size(), 0);
  std::vector<int64_t> indices(values.size());
  plan.MaxWithIndices(input.data(), values.data(), indices.data(), order,
                      scratch.get(), pool);
  EXPECT_EQ(values, expected.values);
  EXPECT_EQ(indices, expected.indices);
}

template <typename T>
void CheckAverage(const Case& test, Padding padding) {
  SCOPED_TRACE(test.name);
  const auto input = RandomValues<T>(test.inputs() * test.channels, 1);
  const auto run = [&](int threads) {
    ThreadPool pool(threads);
    const PoolPlan plan(test.window, test.channels, threads);
    std::vector<T> output(test.outputs() * test.channels, 99);
    plan.Average(input.data(), output.data(), padding,
                 Host().Allocate(plan.scratch_bytes())->get(), pool);
    return output;
  };
  const std::vector<T> actual = run(1);
  EXPECT_EQ(run(3), actual);
  for (int64_t p = 0; p < test.outputs(); ++p) {
    const std::vector<PlainTap> taps = PlainTaps(test.window, p);
    for (int64_t c = 0; c < test.channels; ++c) {
      double sum = 0, count = 0;
      for (const PlainTap& tap : taps) {
        if (tap.on_input) sum += input[tap.pixel * test.channels + c];
        count +=
            padding == Padding::kIncluded ? tap.within_padding : tap.on_input;
      }
      ASSERT_NEAR(actual[p * test.channels + c], count > 0 ? sum / count : 0,
                  4 * std::numeric_limits<T>::epsilon());
    }
  }
}

using PoolTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, PoolTest, EveryCpu(), CpuName);

TEST_P(PoolTest, MaxMatchesPlainLoop) {
  for (const Case& test : Cases()) {
    CheckMax<float>(test, PixelOrder::kRowMajor, 1);
    CheckMax<float>(test, PixelOrder::kColumnMajor, 3);
    CheckMax<double>(test, PixelOrder::kRowMajor, 2);
    CheckMax<int8_t>(test, PixelOrder::kColumnMajor, 2);
    CheckMax<uint8_t>(test, PixelOrder::kRowMajor, 2);
  }
}

TEST_P(PoolTest, AverageMatchesPlainLoop) {
  for (const Case& test : Cases()) {
    for (const Padding padding : {Padding::kExcluded, Padding::kIncluded}) {
      CheckAverage<float>(test, padding);
      CheckAverage<double>(test, padding);
    }
  }
}

TEST_P(PoolTest, MaxKeepsNanWhereverItIs) {
  constexpr int64_t kChannels = 83;
  std::vector<float> input(3 * kChannels, 1), output(kChannels);
  for (int64_t c = 0; c < kChannels; ++c) input[c % 3 * kChannels + c] = NAN;
  ThreadPool pool(1);
  const PoolPlan plan({1, {Axis(3, 3)}}, kChannels, 1);
  const Buffer scratch = *Host().Allocate(plan.scratch_bytes());
  plan.Max(input.data(), output.data(), scratch.get(), pool);
  for (const float value : output) EXPECT_TRUE(std::isnan(value));

  std::vector<int64_t> indices(kChannels);
  plan.MaxWithIndices(input.data(), output.data(), indices.data(),
                      PixelOrder::kRowMajor, scratch.get(), pool);
  for (int64_t c = 0; c < kChannels; ++c) EXPECT_EQ(indices[c], 3 * c + c % 3);
}

}  // namespace
}  // namespace tenon::cpu
