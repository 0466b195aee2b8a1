// Applies a scalar function to every element, for any types:
//
//   Map(plan, a, b, output, pool, [](T x, T y) { return x <= y; });
//
// The output may be an input of the same shape and element size.

#ifndef TENON_OPS_CPU_ELEMENTWISE_MAP_H_
#define TENON_OPS_CPU_ELEMENTWISE_MAP_H_

#include <cstdint>

#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

template <typename In, typename Out, typename Function>
void Map(const In* input, Out* output, int64_t count, ThreadPool& pool,
         Function function) {
  pool.ForEachRange(count, kCostlyGrain, [=](int64_t begin, int64_t end) {
    const In* x = input;
    Out* out = output;
    for (int64_t i = begin; i < end; ++i) out[i] = function(x[i]);
  });
}

template <typename A, typename B, typename Out, typename Function>
void Map(const Broadcast& plan, const A* a, const B* b, Out* output,
         ThreadPool& pool, Function function) {
  plan.ForEachRun({a, b}, kCostlyGrain, pool, [=](const Broadcast::Run& run) {
    const A* x = run.input<A>(0);
    const B* y = run.input<B>(1);
    Out* out = output + run.position;
    const int64_t count = run.count;
    const A first_x = *x;
    const B first_y = *y;
    if (run.varies[0] && run.varies[1]) {
      for (int64_t i = 0; i < count; ++i) out[i] = function(x[i], y[i]);
    } else if (run.varies[0]) {
      for (int64_t i = 0; i < count; ++i) out[i] = function(x[i], first_y);
    } else {
      const int64_t step = run.varies[1] ? 1 : 0;
      for (int64_t i = 0; i < count; ++i)
        out[i] = function(first_x, y[i * step]);
    }
  });
}

template <typename A, typename B, typename C, typename Out, typename Function>
void Map(const Broadcast& plan, const A* a, const B* b, const C* c, Out* output,
         ThreadPool& pool, Function function) {
  plan.ForEachRun({a, b, c}, kCostlyGrain, pool,
                  [=](const Broadcast::Run& run) {
                    const A* x = run.input<A>(0);
                    const B* y = run.input<B>(1);
                    const C* z = run.input<C>(2);
                    const auto [x_step, y_step, z_step] = run.varies;
                    Out* out = output + run.position;
                    for (const Out* end = out + run.count; out != end; ++out) {
                      *out = function(*x, *y, *z);
                      x += x_step;
                      y += y_step;
                      z += z_step;
                    }
                  });
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_MAP_H_
