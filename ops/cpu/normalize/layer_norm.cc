#include "ops/cpu/normalize/layer_norm.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/normalize/layer_norm.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Returns the mean and the inverse deviation.
HWY_FLATTEN std::pair<double, double> NormalizeRow(
    const LayerNormArguments<float>& arguments, int64_t row) {
  const int64_t count = arguments.columns;
  const double share = 1.0 / static_cast<double>(count);
  const float* input = arguments.input + row * count;
  float* output = arguments.output + row * count;
  const float* scale = arguments.scale;
  const float* bias = arguments.bias;

  // A float32 mean can be off by a good part of the spread. The differences
  // from it are exact in that case, and their own mean is what it missed.
  float estimate = 0;
  double correction = 0;
  const auto difference = [&](auto at) HWY_ATTR {
    return hn::Sub(at.Load(input), Splat(estimate));
  };
  if (arguments.subtracts_mean) {
    const auto element = [&](auto at) HWY_ATTR { return at.Load(input); };
    estimate = static_cast<float>(share * SumVectors(count, element));
    correction = share * SumVectors(count, difference);
  }
  const double mean_square = share * SumVectors(count, [&](auto at) HWY_ATTR {
                               return hn::Mul(difference(at), difference(at));
                             });
  const double variance = std::max(mean_square - correction * correction, 0.0);
  const auto inverse_deviation =
      static_cast<float>(1 / std::sqrt(variance + arguments.epsilon));

  ForEachVector(count, [&](auto at) HWY_ATTR {
    FloatVector value =
        hn::Sub(difference(at), Splat(static_cast<float>(correction)));
    value = hn::Mul(value, Splat(inverse_deviation));
    if (scale != nullptr) value = hn::Mul(value, at.Load(scale));
    if (bias != nullptr) value = hn::Add(value, at.Load(bias));
    at.Store(value, output);
  });
  return {estimate + correction, inverse_deviation};
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

std::pair<double, double> NormalizePlainRow(
    const LayerNormArguments<double>& arguments, int64_t row) {
  const int64_t count = arguments.columns;
  const double* input = arguments.input + row * count;
  double* output = arguments.output + row * count;

  double mean = 0;
  if (arguments.subtracts_mean) {
    for (int64_t i = 0; i < count; ++i) mean += input[i];
    mean /= static_cast<double>(count);
  }
  double variance = 0;
  for (int64_t i = 0; i < count; ++i)
    variance += (input[i] - mean) * (input[i] - mean);
  variance /= static_cast<double>(count);
  const double inverse_deviation = 1 / std::sqrt(variance + arguments.epsilon);

  for (int64_t i = 0; i < count; ++i) {
    double value = (input[i] - mean) * inverse_deviation;
    if (arguments.scale != nullptr) value *= arguments.scale[i];
    if (arguments.bias != nullptr) value += arguments.bias[i];
    output[i] = value;
  }
  return {mean, inverse_deviation};
}

template <typename Kernel, typename T>
void ForEachRow(Kernel kernel, const LayerNormArguments<T>& arguments,
                ThreadPool& pool) {
  const int64_t grain =
      CeilDiv(kCostlyGrain, std::max<int64_t>(arguments.columns, 1));
  pool.ForEachRange(arguments.rows, grain, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const auto [mean, inverse_deviation] = kernel(arguments, row);
      if (arguments.mean != nullptr) {
        arguments.mean[row] = static_cast<float>(mean);
      }
      if (arguments.inverse_deviation != nullptr) {
        arguments.inverse_deviation[row] =
            static_cast<float>(inverse_deviation);
      }
    }
  });
}

}  // namespace

void LayerNorm(const LayerNormArguments<float>& arguments, ThreadPool& pool) {
  ForEachRow(TENON_DISPATCH(NormalizeRow), arguments, pool);
}

void LayerNorm(const LayerNormArguments<double>& arguments, ThreadPool& pool) {
  ForEachRow(NormalizePlainRow, arguments, pool);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
