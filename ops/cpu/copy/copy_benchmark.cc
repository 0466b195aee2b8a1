#include <vector>

#include "ops/cpu/copy/strided_copy.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cpu/elementwise/bandwidth_benchmark.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

void Transposing(benchmark::State& state, const Shape& shape,
                 const Shape& permutation) {
  const Transposition plan(shape, permutation, sizeof(float));
  const std::vector<float> input = RandomArray(Product(shape));
  std::vector<float> output(input.size());
  MeasureBandwidth(
      state, 2 * input.size() * sizeof(float),
      [&](ThreadPool& pool) { plan.Run(input.data(), output.data(), pool); });
}
BENCHMARK_CAPTURE(Transposing, heads, {128, 12, 32}, {1, 0, 2});
BENCHMARK_CAPTURE(Transposing, keys, {128, 12, 32}, {1, 2, 0});
BENCHMARK_CAPTURE(Transposing, image_to_last, {3, 224, 224}, {1, 2, 0});
BENCHMARK_CAPTURE(Transposing, image_to_first, {224, 224, 3}, {2, 0, 1});
BENCHMARK_CAPTURE(Transposing, channels_to_last, {64, 56, 56}, {1, 2, 0});
BENCHMARK_CAPTURE(Transposing, square, {1024, 1024}, {1, 0});

void Copying(benchmark::State& state, const Shape& strides) {
  const Shape shape = {128, 384};
  const StridedCopy plan(shape, strides, sizeof(float));
  const std::vector<float> input = RandomArray(2 * Product(shape));
  std::vector<float> output(Product(shape));
  MeasureBandwidth(
      state, 2 * output.size() * sizeof(float),
      [&](ThreadPool& pool) { plan.Run(input.data(), output.data(), pool); });
}
BENCHMARK_CAPTURE(Copying, half_rows, {768, 1});
BENCHMARK_CAPTURE(Copying, every_other, {768, 2});
BENCHMARK_CAPTURE(Copying, expand_column, {1, 0});

}  // namespace
}  // namespace tenon::cpu
