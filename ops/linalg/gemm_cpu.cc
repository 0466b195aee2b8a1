#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/linalg/cpu_product.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/gemm_stack.h"
#include "ops/shared/real.h"

namespace tenon::ops {

template <typename T>
class GemmCpu {
 public:
  using Plan = cpu::GemmPlan<T>;

  Status Create(const Setup<GemmOp>& setup) {
    return b_.PackIfConstant(setup, setup.in.b, setup.op.trans_b);
  }

  Result<Plan> Reshape(const Call<GemmOp>& call) const {
    return b_.Plan(EachProduct(call), call.pool);
  }

  Status Run(const Call<GemmOp>& call, const Plan& plan) const {
    TENON_TRY(ForEachProduct(call, [&](int64_t in_a, int64_t in_y) {
      plan.Run({.a = call.in.a.data<T>() + in_a,
                .b = b_.data(call.in.b),
                .c = call.out.y.mutable_data<T>() + in_y},
               call.scratch, call.pool);
      return Ok();
    }));
    // As in BLAS, a beta of zero leaves C unread, even if it holds a NaN.
    if (call.in.c != nullptr && call.op.beta != 0) {
      ScaleAndAdd(call, call.op.beta, *call.in.c);
    } else if (call.op.alpha != 1) {
      constexpr T kZero = 0;
      ScaleAndAdd(call, 0, Tensor::Borrow(kElementTypeOf<T>, {}, &kZero));
    }
    return Ok();
  }

 private:
  static bool IsWhole(float factor) {
    return std::abs(factor) < 0x1p63F &&
           factor == static_cast<float>(static_cast<int64_t>(factor));
  }

  static T Combine(float alpha, T product, float beta, T c) {
    if constexpr (std::is_floating_point_v<T>) {
      return alpha * product + beta * c;
    } else if (IsWhole(alpha) && IsWhole(beta)) {
      const auto bits = [](float factor) -> uint64_t {
        return static_cast<int64_t>(factor);
      };
      return static_cast<T>(bits(alpha) * product + bits(beta) * c);
    } else {
      return FromReal<T>(Real<T>{alpha} * product + Real<T>{beta} * c);
    }
  }

  // Which row of C broadcasts to a row of Y.
  static int64_t RowOfC(const Shape& c, const Shape& y, int64_t row) {
    int64_t found = 0;
    for (int64_t back = 2, rows = 1; back <= std::ssize(c); ++back) {
      const int64_t extent = c[c.size() - back];
      found += row % extent * rows;
      rows *= extent;
      row /= y[y.size() - back];
    }
    return found;
  }

  static void ScaleAndAdd(const Call<GemmOp>& call, float beta,
                          const Tensor& c) {
    const float alpha = call.op.alpha;
    const Shape& shape = call.out.y.shape();
    const int64_t columns = shape.back();
    const int64_t c_columns = c.rank() > 0 ? c.shape().back() : 1;
    const int64_t column_step = c_columns > 1 ? 1 : 0;
    const auto finish_rows = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T* addends =
            c.data<T>() + RowOfC(c.shape(), shape, i) * c_columns;
        T* y = call.out.y.mutable_data<T>() + i * columns;
        for (int64_t j = 0; j < columns; ++j) {
          y[j] = Combine(alpha, y[j], beta, addends[j * column_step]);
        }
      }
    };
    call.pool.ForEachRange(AsRows(shape)[0], GrainFor(columns), finish_rows);
  }

  RightOperand<T> b_;
};

}  // namespace tenon::ops
