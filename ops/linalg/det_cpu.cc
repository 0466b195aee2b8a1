#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/linalg/det_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

namespace {

// A product that overflows or underflows only if its final value does.
class ScaledProduct {
 public:
  void MultiplyBy(double factor) {
    significand_ = Normalized(significand_ * Normalized(factor));
  }

  double value() const {
    return std::ldexp(significand_,
                      std::clamp<int64_t>(exponent_, INT_MIN, INT_MAX));
  }

 private:
  double Normalized(double number) {
    if (!std::isfinite(number)) return number;
    int exponent = 0;
    number = std::frexp(number, &exponent);
    exponent_ += exponent;
    return number;
  }

  double significand_ = 1;
  int64_t exponent_ = 0;
};

// The row, from the diagonal down, with the largest element in a column. A NaN
// counts as largest, so that it reaches the result.
double* PivotRow(double* matrix, int64_t order, int64_t column) {
  double* best = matrix + column * order;
  for (int64_t i = column + 1; i < order; ++i) {
    double* row = matrix + i * order;
    if (std::isnan(row[column]) ||
        std::abs(row[column]) > std::abs(best[column])) {
      best = row;
    }
  }
  return best;
}

// Gaussian elimination with partial pivoting, which overwrites the matrix.
double Determinant(double* matrix, int64_t order, ThreadPool& pool) {
  ScaledProduct determinant;
  for (int64_t k = 0; k < order; ++k) {
    double* const top = matrix + k * order;
    if (double* pivot = PivotRow(matrix, order, k); pivot != top) {
      std::swap_ranges(top + k, top + order, pivot + k);
      determinant.MultiplyBy(-1);
    }
    if (top[k] == 0) return 0;
    determinant.MultiplyBy(top[k]);

    const int64_t rest = order - k - 1;
    pool.ForEachRange(rest, GrainFor(rest), [=](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        double* row = top + (i + 1) * order;
        const double factor = row[k] / top[k];
        for (int64_t j = k + 1; j < order; ++j) row[j] -= factor * top[j];
      }
    });
  }
  return determinant.value();
}

}  // namespace

template <typename T>
struct DetCpu {
  struct Plan {
    int64_t order;
    int64_t grain;  // The matrices of a task.
    int64_t tasks;
    // A matrix for each thread, or for each task if those are fewer.
    ScratchArray<double> copies;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<DetOp>& call) const {
    const int64_t order = call.in.x.shape().back();
    Plan plan = {.order = order, .grain = GrainFor(order * order)};
    plan.tasks = CeilDiv(call.out.y.size(), plan.grain);
    const int64_t copies = std::min<int64_t>(plan.tasks, call.pool.threads());
    ScratchLayout scratch;
    TENON_ASSIGN(plan.copies, scratch.Add<double>({copies, order, order}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<DetOp>& call, const Plan& plan) const {
    const int64_t matrices = call.out.y.size();
    const int64_t elements = plan.order * plan.order;
    const T* x = call.in.x.data<T>();
    T* y = call.out.y.mutable_data<T>();
    call.pool.ForEach(plan.tasks, [&](int64_t task, int thread) {
      const int64_t own = plan.tasks < call.pool.threads() ? task : thread;
      double* copy = plan.copies.In(call.scratch) + own * elements;
      const int64_t end = std::min(matrices, (task + 1) * plan.grain);
      for (int64_t i = task * plan.grain; i < end; ++i) {
        std::copy_n(x + i * elements, elements, copy);
        y[i] = static_cast<T>(Determinant(copy, plan.order, call.pool));
      }
    });
    return Ok();
  }
};

}  // namespace tenon::ops
