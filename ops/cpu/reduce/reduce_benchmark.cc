#include <vector>

#include "ops/cpu/elementwise/bandwidth_benchmark.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/reduce/reduce.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

using Function = void(const Reduction&, const float*, float*, ThreadPool&);

void Reducing(benchmark::State& state, Function* function, const Shape& shape,
              const Shape& axes) {
  const Reduction plan(shape, axes);
  const std::vector<float> input = RandomArray(Product(shape));
  std::vector<float> output(plan.outputs());
  MeasureBandwidth(state, (input.size() + output.size()) * sizeof(float),
                   [&](ThreadPool& pool) {
                     function(plan, input.data(), output.data(), pool);
                   });
}
BENCHMARK_CAPTURE(Reducing, sum_all, ReduceSum, {1 << 20}, {0});
BENCHMARK_CAPTURE(Reducing, mean_rows, ReduceMean, {128, 384}, {1});
BENCHMARK_CAPTURE(Reducing, mean_short_rows, ReduceMean, {2048, 49}, {1});
BENCHMARK_CAPTURE(Reducing, mean_columns, ReduceMean, {49, 2048}, {0});
BENCHMARK_CAPTURE(Reducing, max_rows, ReduceMax, {128, 384}, {1});
BENCHMARK_CAPTURE(Reducing, max_columns, ReduceMax, {128, 384}, {0});

}  // namespace
}  // namespace tenon::cpu
