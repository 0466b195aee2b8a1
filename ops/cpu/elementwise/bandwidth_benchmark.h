// Times a primitive that is bound by memory, and reports its GB/s.

#ifndef TENON_OPS_CPU_ELEMENTWISE_BANDWIDTH_BENCHMARK_H_
#define TENON_OPS_CPU_ELEMENTWISE_BANDWIDTH_BENCHMARK_H_

#include <cstddef>

#include "benchmark/benchmark.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Calls `run(pool)` on one thread. `bytes` is what a call reads and writes.
template <typename Run>
void MeasureBandwidth(benchmark::State& state, size_t bytes, const Run& run) {
  ThreadPool pool(1);
  for (auto iteration : state) {
    run(pool);
    benchmark::ClobberMemory();
  }
  state.counters["GB"] = benchmark::Counter(
      bytes * 1e-9, benchmark::Counter::kIsIterationInvariantRate);
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_BANDWIDTH_BENCHMARK_H_
