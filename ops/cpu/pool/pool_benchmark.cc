// Pools of common image networks, on one thread. The bytes are those of the
// input and the output.

#include "benchmark/benchmark.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/gemm/test_values.h"
#include "ops/cpu/pool/pool.h"

namespace tenon::cpu {
namespace {

void Pool(benchmark::State& state, bool average) {
  const Window window =
      SquareWindow(state.range(0), state.range(1), state.range(2));
  const int64_t channels = state.range(3);
  const Buffer input = RandomBuffer(window.input_pixels() * channels);
  const Buffer output = RandomBuffer(window.output_pixels() * channels);
  ThreadPool pool(1);
  const PoolPlan plan(window, channels, 1);
  const Buffer scratch = *Host().Allocate(plan.scratch_bytes());
  for (auto _ : state) {
    if (average) {
      plan.Average(Floats(input), Floats(output), Padding::kExcluded,
                   scratch.get(), pool);
    } else {
      plan.Max(Floats(input), Floats(output), scratch.get(), pool);
    }
  }
  state.SetBytesProcessed(state.iterations() * channels * sizeof(float) *
                          (window.input_pixels() + window.output_pixels()));
}
BENCHMARK_CAPTURE(Pool, Max, false)
    ->ArgNames({"size", "kernel", "stride", "channels"})
    ->Args({112, 3, 2, 64});
BENCHMARK_CAPTURE(Pool, Average, true)
    ->ArgNames({"size", "kernel", "stride", "channels"})
    ->Args({35, 3, 1, 256});

}  // namespace
}  // namespace tenon::cpu
