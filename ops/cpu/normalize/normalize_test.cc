#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/normalize/layer_norm.h"
#include "ops/cpu/normalize/rescale.h"
#include "ops/cpu/normalize/softmax.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {
namespace {

using NormalizeTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, NormalizeTest, EveryCpu(), CpuName);

constexpr AxisSplit kSoftmaxShapes[] = {
    {0, 3, 1},    {3, 0, 1}, {3, 2, 0},     {1, 1, 1},    {5, 3, 1},
    {131, 77, 1}, {3, 5, 2}, {1, 50021, 1}, {7, 19, 141}, {1, 30011, 3},
};

// The inputs are small enough for long double to need no shift.
template <typename T>
std::vector<long double> PlainSoftmax(AxisSplit shape,
                                      const std::vector<T>& input) {
  const auto line = [&](int64_t i) {
    return i / (shape.extent * shape.inner) * shape.inner + i % shape.inner;
  };
  std::vector<long double> weights(input.begin(), input.end());
  std::vector<long double> sums(shape.outer * shape.inner);
  for (size_t i = 0; i < input.size(); ++i) {
    weights[i] = std::exp(weights[i]);
    sums[line(i)] += weights[i];
  }
  for (size_t i = 0; i < input.size(); ++i) weights[i] /= sums[line(i)];
  return weights;
}

template <typename T>
void CheckSoftmax(double tolerance) {
  ThreadPool one(1), three(3);
  for (const AxisSplit shape : kSoftmaxShapes) {
    auto input =
        RandomArray<T>(shape.outer * shape.extent * shape.inner, 990, 1000);
    for (size_t i = 1; i < input.size(); i += 11) input[i] = -INFINITY;
    const auto expected = PlainSoftmax(shape, input);
    std::vector<T> output(input.size()), logarithm = input;
    Softmax(shape, input.data(), output.data(), one);
    LogSoftmax(shape, logarithm.data(), logarithm.data(), three);
    for (size_t i = 0; i < input.size(); ++i) {
      ASSERT_NEAR(output[i], expected[i], tolerance * expected[i]);
      ASSERT_NEAR(std::exp(double{logarithm[i]}), expected[i],
                  4 * tolerance * expected[i]);
    }
    Softmax(shape, input.data(), input.data(), three);
    EXPECT_EQ(input, output);
  }
}

TEST_P(NormalizeTest, SoftmaxMatchesPlainLoop) { CheckSoftmax<float>(1e-6); }

TEST(NormalizeFloat64Test, SoftmaxMatchesPlainLoop) {
  CheckSoftmax<double>(1e-13);
}

TEST_P(NormalizeTest, SoftmaxWithoutAnAnswerIsNan) {
  ThreadPool pool(1);
  const float kPairs[][2] = {
      {-INFINITY, -INFINITY}, {1, NAN}, {NAN, 1}, {INFINITY, 1}};
  for (const auto& [a, b] : kPairs) {
    std::vector row = {a, b};
    std::vector columns = {a, 0.0f, b, 0.0f};
    Softmax({1, 2, 1}, row.data(), row.data(), pool);
    Softmax({1, 2, 2}, columns.data(), columns.data(), pool);
    EXPECT_TRUE(std::isnan(row[0]) && std::isnan(row[1]));
    EXPECT_TRUE(std::isnan(columns[0]) && std::isnan(columns[2]));
    EXPECT_EQ(columns[1], 0.5f);
  }
}

template <typename T>
void CheckLayerNormRow(const LayerNormArguments<T>& done, int64_t row,
                       double tolerance) {
  const T* input = done.input + row * done.columns;
  long double mean = 0, variance = 0;
  for (int64_t i = 0; i < done.columns; ++i) mean += input[i];
  mean = done.subtracts_mean ? mean / done.columns : 0;
  for (int64_t i = 0; i < done.columns; ++i)
    variance += (input[i] - mean) * (input[i] - mean);
  const double deviation = std::sqrt(variance / done.columns + done.epsilon);
  ASSERT_NEAR(done.mean[row], mean, 1e-6 * (1 + std::abs(mean)));
  ASSERT_NEAR(done.inverse_deviation[row] * deviation, 1, 1e-6);
  for (int64_t i = 0; i < done.columns; ++i) {
    const double expected =
        (input[i] - mean) / deviation * (done.scale ? done.scale[i] : 1) +
        (done.bias ? done.bias[i] : 0);
    ASSERT_NEAR(done.output[row * done.columns + i], expected, tolerance);
  }
}

template <typename T>
void CheckLayerNorm(double tolerance) {
  constexpr struct {
    int64_t rows, columns;
    double center;
    bool scaled, biased;
    bool subtracts_mean = true;
  } kCases[] = {
      {0, 5, 0, true, true},           {3, 1, 0, true, true},
      {5, 7, 0, false, true},          {67, 389, 0, true, false},
      {9, 384, 20000, true, true},     {2, 40009, -5000, false, false},
      {5, 389, 3, true, false, false},
  };
  ThreadPool one(1), three(3);
  for (const auto& [rows, columns, center, scaled, biased, subtracts_mean] :
       kCases) {
    auto input = RandomArray<T>(rows * columns, center - 1, center + 1);
    const auto scale = RandomArray<T>(columns, -1, 1, 2);
    const auto bias = RandomArray<T>(columns, -1, 1, 3);
    std::vector<T> output(input.size());
    std::vector<float> mean(rows), inverse_deviation(rows);
    LayerNormArguments<T> arguments = {rows,
                                       columns,
                                       1e-5,
                                       input.data(),
                                       output.data(),
                                       scaled ? scale.data() : nullptr,
                                       biased ? bias.data() : nullptr,
                                       mean.data(),
                                       inverse_deviation.data(),
                                       subtracts_mean};
    LayerNorm(arguments, one);
    for (int64_t row = 0; row < rows; ++row)
      CheckLayerNormRow(arguments, row, tolerance);

    arguments.output = input.data();
    arguments.mean = arguments.inverse_deviation = nullptr;
    LayerNorm(arguments, three);
    EXPECT_EQ(input, output);
  }
}

TEST_P(NormalizeTest, LayerNormMatchesPlainLoop) {
  CheckLayerNorm<float>(1e-6);
}

TEST(NormalizeFloat64Test, LayerNormMatchesPlainLoop) {
  CheckLayerNorm<double>(1e-9);
}

TEST_P(NormalizeTest, RescalingKeepsTheLowBitsOfALargeMean) {
  ThreadPool pool(3);
  const auto source = [](int64_t channel) {
    return Coefficients{20000 + 0.0001 * channel, 1 + 0.01 * channel, 0.5};
  };
  for (const int64_t positions : {1, 5, 1021}) {
    constexpr int64_t kChannels = 37;
    const Rescaling plan({2, kChannels, positions}, {kChannels, 1});
    const auto input =
        RandomArray<float>(2 * kChannels * positions, 19999, 20001);
    std::vector<float> output = input;
    std::vector<std::byte> scratch(plan.scratch_bytes());
    plan.Run(source, output.data(), output.data(), scratch.data(), pool);
    for (size_t i = 0; i < input.size(); ++i) {
      const auto [mean, factor, bias] = source(i / positions % kChannels);
      ASSERT_NEAR(output[i], (input[i] - mean) * factor + bias, 1e-6);
    }
  }
}

}  // namespace
}  // namespace tenon::cpu
