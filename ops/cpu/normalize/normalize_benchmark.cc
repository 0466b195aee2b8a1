#include <cstdint>
#include <vector>

#include "ops/cpu/elementwise/bandwidth_benchmark.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/normalize/layer_norm.h"
#include "ops/cpu/normalize/softmax.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

void Softmaxing(benchmark::State& state, int64_t outer, int64_t extent,
                int64_t inner) {
  const std::vector<float> input = RandomArray(outer * extent * inner);
  std::vector<float> output(input.size());
  MeasureBandwidth(
      state, 2 * input.size() * sizeof(float), [&](ThreadPool& pool) {
        Softmax({outer, extent, inner}, input.data(), output.data(), pool);
      });
}
BENCHMARK_CAPTURE(Softmaxing, attention, 12 * 128, 128, 1);
BENCHMARK_CAPTURE(Softmaxing, short_rows, 12 * 13, 13, 1);
BENCHMARK_CAPTURE(Softmaxing, channels, 1, 21, 64 * 64);

void LayerNormalizing(benchmark::State& state, int64_t rows, int64_t columns) {
  const std::vector<float> input = RandomArray(rows * columns);
  const std::vector<float> weights = RandomArray(columns);
  std::vector<float> output(input.size());
  MeasureBandwidth(state, 2 * input.size() * sizeof(float),
                   [&](ThreadPool& pool) {
                     LayerNorm({rows, columns, 1e-5, input.data(),
                                output.data(), weights.data(), weights.data()},
                               pool);
                   });
}
BENCHMARK_CAPTURE(LayerNormalizing, narrow, 128, 384);
BENCHMARK_CAPTURE(LayerNormalizing, wide, 16, 4096);

}  // namespace
}  // namespace tenon::cpu
