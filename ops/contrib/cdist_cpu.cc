#include <cmath>
#include <cstdint>
#include <numeric>

#include "ops/contrib/cdist_op.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

namespace {

// A GEMM would be quicker, but its a^2 - 2ab + b^2 cancels for near neighbours,
// which are those that a model looks for.
template <typename T>
T SquaredDistance(const T* a, const T* b, int64_t length) {
  constexpr int64_t kLanes = 8;
  T sums[kLanes] = {};
  const auto add = [&](int64_t first, int64_t count) {
    for (int64_t lane = 0; lane < count; ++lane) {
      const T difference = a[first + lane] - b[first + lane];
      sums[lane] += difference * difference;
    }
  };
  int64_t i = 0;
  for (; i + kLanes <= length; i += kLanes) add(i, kLanes);
  add(i, length - i);
  return std::accumulate(sums, sums + kLanes, T{0});
}

}  // namespace

template <typename T>
struct CDistCpu {
  Status Run(const Call<CDistOp>& call) const {
    const int64_t columns = call.in.b.shape()[0], length = call.in.b.shape()[1];
    const T *a = call.in.a.data<T>(), *b = call.in.b.data<T>();
    T* c = call.out.c.mutable_data<T>();
    const bool takes_root = call.op.metric == CDistOp::Metric::kEuclidean;
    call.pool.ForEachRange(call.out.c.size(), GrainFor(length + 1),
                           [=](int64_t begin, int64_t end) {
                             for (int64_t i = begin; i < end; ++i) {
                               const T square = SquaredDistance(
                                   a + i / columns * length,
                                   b + i % columns * length, length);
                               c[i] = takes_root ? std::sqrt(square) : square;
                             }
                           });
    return Ok();
  }
};

}  // namespace tenon::ops
