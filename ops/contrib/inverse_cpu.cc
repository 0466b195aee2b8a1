#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ops/contrib/inverse_op.h"
#include "ops/core/kernel.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

namespace {

// Gauss-Jordan elimination with partial pivoting, which turns [A I] into
// [I inverse].
void Eliminate(double* augmented, int64_t order, ThreadPool& pool) {
  const int64_t width = 2 * order;
  for (int64_t k = 0; k < order; ++k) {
    double* const top = augmented + k * width;
    double* pivot = top;
    for (double* row = top; row < augmented + order * width; row += width) {
      if (std::abs(row[k]) > std::abs(pivot[k])) pivot = row;
    }
    if (pivot != top) std::swap_ranges(top, top + width, pivot);
    const double divisor = top[k];
    for (int64_t j = k; j < width; ++j) top[j] /= divisor;
    pool.ForEachRange(order, GrainFor(width), [=](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        if (i == k) continue;
        double* const row = augmented + i * width;
        const double factor = row[k];
        for (int64_t j = k; j < width; ++j) row[j] -= factor * top[j];
      }
    });
  }
}

}  // namespace

template <typename T>
struct InverseCpu {
  struct Plan {
    ScratchArray<double> augmented;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<InverseOp>& call) const {
    const int64_t order = call.in.x.shape().back();
    Plan plan = {};
    ScratchLayout scratch;
    TENON_ASSIGN(plan.augmented, scratch.Add<double>({order, 2, order}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<InverseOp>& call, const Plan& plan) const {
    const int64_t order = call.in.x.shape().back();
    const T* x = call.in.x.data<T>();
    T* y = call.out.y.mutable_data<T>();
    double* const augmented = plan.augmented.In(call.scratch);
    for (int64_t at = 0; at < call.in.x.size(); at += order * order) {
      for (int64_t i = 0; i < order; ++i) {
        double* const right =
            std::copy_n(x + at + i * order, order, augmented + 2 * i * order);
        std::fill_n(right, order, 0);
        right[i] = 1;
      }
      Eliminate(augmented, order, call.pool);
      for (int64_t i = 0; i < order; ++i)
        std::copy_n(augmented + (2 * i + 1) * order, order, y + at + i * order);
    }
    return Ok();
  }
};

}  // namespace tenon::ops
