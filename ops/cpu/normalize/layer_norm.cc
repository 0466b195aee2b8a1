#include "ops/cpu/normalize/layer_norm.h"

#include <algorithm>
#include <cmath>
#include <span>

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

// Each pass over a row waits for the sum of the last. Short rows therefore take
// each pass in batches, within which the processor overlaps them.
constexpr int64_t kMostRows = 16;
constexpr int64_t kBatchElements = 2048;

struct RowMoments {
  // A float32 mean can be off by a good part of the spread. The differences
  // from it are exact in that case, and their own mean is what it missed.
  float estimate = 0;
  double correction = 0;
  double variance = 0;
  float inverse_deviation = 0;
};

HWY_INLINE void FindMoments(const LayerNormArguments<float>& arguments,
                            int64_t first, std::span<RowMoments> batch) {
  const int64_t count = arguments.columns;
  const double share = 1.0 / static_cast<double>(count);
  const float* input = arguments.input + first * count;
  for (RowMoments& row : batch) {
    const auto element = [&](auto at) HWY_ATTR { return at.Load(input); };
    row = {arguments.subtracts_mean
               ? static_cast<float>(share * SumVectors(count, element))
               : 0};
    input += count;
  }
  input = arguments.input + first * count;
  for (RowMoments& row : batch) {
    const auto difference = [&](auto at) HWY_ATTR {
      return hn::Sub(at.Load(input), Splat(row.estimate));
    };
    if (arguments.subtracts_mean)
      row.correction = share * SumVectors(count, difference);
    const double mean_square = share * SumVectors(count, [&](auto at) HWY_ATTR {
                                 return hn::Mul(difference(at), difference(at));
                               });
    row.variance = std::max(mean_square - row.correction * row.correction, 0.0);
    input += count;
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (RowMoments& row : batch)
    row.inverse_deviation =
        static_cast<float>(1 / std::sqrt(row.variance + arguments.epsilon));
}

HWY_FLATTEN void NormalizeRows(const LayerNormArguments<float>& arguments,
                               int64_t row, int64_t end) {
  const int64_t count = arguments.columns;
  const int64_t most_rows =
      std::clamp<int64_t>(kBatchElements / (count + 1), 1, kMostRows);
  const float *const scale = arguments.scale, *const bias = arguments.bias;
  RowMoments storage[kMostRows];
  while (row < end) {
    const std::span<RowMoments> batch(storage, std::min(most_rows, end - row));
    FindMoments(arguments, row, batch);
    for (const RowMoments moments : batch) {
      const float* const input = arguments.input + row * count;
      float* const output = arguments.output + row * count;
      ForEachVector(count, [&](auto at) HWY_ATTR {
        FloatVector value = hn::Sub(at.Load(input), Splat(moments.estimate));
        value = hn::Sub(value, Splat(static_cast<float>(moments.correction)));
        value = hn::Mul(value, Splat(moments.inverse_deviation));
        if (scale != nullptr) value = hn::Mul(value, at.Load(scale));
        if (bias != nullptr) value = hn::Add(value, at.Load(bias));
        at.Store(value, output);
      });
      arguments.Report(row++, moments.estimate + moments.correction,
                       moments.inverse_deviation);
    }
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

void NormalizePlainRow(const LayerNormArguments<double>& arguments,
                       int64_t row) {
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
  arguments.Report(row, mean, inverse_deviation);
}

int64_t Grain(int64_t columns) {
  return CeilDiv(kCostlyGrain, std::max<int64_t>(columns, 1));
}

}  // namespace

void LayerNorm(const LayerNormArguments<float>& arguments, ThreadPool& pool) {
  pool.ForEachRange(arguments.rows, Grain(arguments.columns),
                    [&](int64_t begin, int64_t end) {
                      TENON_DISPATCH(NormalizeRows)(arguments, begin, end);
                    });
}

void LayerNorm(const LayerNormArguments<double>& arguments, ThreadPool& pool) {
  pool.ForEachRange(arguments.rows, Grain(arguments.columns),
                    [&](int64_t begin, int64_t end) {
                      for (int64_t row = begin; row < end; ++row)
                        NormalizePlainRow(arguments, row);
                    });
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
