// Layers of ResNet-50 and MobileNetV2, on one thread.

#include <vector>

#include "benchmark/benchmark.h"
#include "ops/cpu/conv/conv.h"
#include "ops/cpu/conv/guarded_conv.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/gemm/test_values.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// In a network the weights come from memory, so each iteration takes another
// copy from a set that is too large for the caches.
std::vector<PackedFilters<float>> ColdFilters(const FilterShape& shape) {
  constexpr int64_t kTotalBytes = 64 << 20;
  const auto weights = RandomValues<float>(
      shape.groups * shape.filters * shape.channels * shape.taps, 1);
  ThreadPool pool(1);
  std::vector<PackedFilters<float>> copies;
  for (int64_t i = CeilDiv(kTotalBytes, PackedFilters<float>::Bytes(shape));
       i > 0; --i) {
    copies.push_back(*PackedFilters<float>::Pack(weights.data(), shape, pool));
  }
  return copies;
}

void Measure(benchmark::State& state, FilterShape shape) {
  const Window window =
      SquareWindow(state.range(0), state.range(1), state.range(2));
  shape.taps = KernelTaps(window);
  const int64_t filters = shape.groups * shape.filters;
  const int64_t outputs = window.output_pixels() * filters;
  const Buffer input =
      RandomBuffer(window.input_pixels() * shape.groups * shape.channels);
  const Buffer output = RandomBuffer(outputs), residual = RandomBuffer(outputs);
  const Buffer bias = RandomBuffer(filters);
  // The layers that widen a bottleneck are those that add the shortcut.
  const bool widens = shape.taps == 1 && shape.filters > shape.channels;
  const Epilogue<float> epilogue = {Floats(bias),
                                    widens ? Floats(residual) : nullptr,
                                    filters, Activation::Clamp(0, 6)};
  const auto copies = ColdFilters(shape);

  ThreadPool pool(1);
  const auto profile = FilterProfile::Of(copies[0].data(), shape, window, pool);
  const GuardedConvPlan plan(window, shape, 1, profile);
  const Buffer scratch = *Host().Allocate(plan.scratch_bytes());
  size_t turn = 0;
  for (auto _ : state) {
    plan.Run({Floats(input), copies[turn++ % copies.size()].data(),
              Floats(output), epilogue},
             scratch.get(), pool);
  }
  state.counters["FLOP"] =
      benchmark::Counter(2.0 * outputs * shape.channels * shape.taps,
                         benchmark::Counter::kIsIterationInvariantRate);
}

void Dense(benchmark::State& state) {
  Measure(state, {.filters = state.range(4), .channels = state.range(3)});
}
BENCHMARK(Dense)
    ->ArgNames({"size", "kernel", "stride", "channels", "filters"})
    ->Args({224, 7, 2, 3, 64})
    ->Args({56, 3, 1, 64, 64})
    ->Args({56, 1, 1, 64, 256})
    ->Args({56, 1, 1, 256, 64})
    ->Args({28, 3, 1, 128, 128})
    ->Args({28, 1, 1, 128, 512})
    ->Args({28, 1, 1, 512, 128})
    ->Args({28, 1, 2, 512, 1024})
    ->Args({14, 3, 1, 256, 256})
    ->Args({14, 1, 1, 256, 1024})
    ->Args({14, 1, 1, 1024, 256})
    ->Args({7, 3, 1, 512, 512})
    ->Args({7, 1, 1, 512, 2048})
    ->Args({7, 1, 1, 2048, 512});

void Depthwise(benchmark::State& state) {
  Measure(state, {.groups = state.range(3), .filters = 1, .channels = 1});
}
BENCHMARK(Depthwise)
    ->ArgNames({"size", "kernel", "stride", "channels"})
    ->Args({112, 3, 1, 32})
    ->Args({112, 3, 2, 96})
    ->Args({56, 3, 1, 144})
    ->Args({14, 3, 1, 576})
    ->Args({7, 3, 1, 960});

}  // namespace
}  // namespace tenon::cpu
