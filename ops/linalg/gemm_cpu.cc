#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/linalg/cpu_product.h"
#include "ops/linalg/gemm_op.h"
#include "ops/shared/real.h"

namespace tenon::ops {

template <typename T>
class GemmCpu {
 public:
  using Plan = ProductPlan<T>;

  Status Create(const Setup<GemmOp>& setup) {
    return b_.PackIfConstant(setup, setup.in.b, setup.op.trans_b);
  }

  Result<Plan> Reshape(const Call<GemmOp>& call) const {
    return b_.Plan(MatrixProduct(call.in.a.shape(), call.op.trans_a,
                                 call.in.b.shape(), call.op.trans_b),
                   call.pool);
  }

  Status Run(const Call<GemmOp>& call, const Plan& plan) const {
    plan.gemm.Run({.a = call.in.a.data<T>(),
                   .b = b_.data(call.in.b),
                   .c = call.out.y.mutable_data<T>()},
                  call.scratch, call.pool);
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

  static void ScaleAndAdd(const Call<GemmOp>& call, float beta,
                          const Tensor& c) {
    const float alpha = call.op.alpha;
    const int64_t columns = call.out.y.shape()[1];
    const int64_t c_columns = c.rank() > 0 ? c.shape().back() : 1;
    const int64_t row_step = c.size() > c_columns ? c_columns : 0;
    const int64_t column_step = c_columns > 1 ? 1 : 0;
    const auto finish_rows = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T* addends = c.data<T>() + i * row_step;
        T* y = call.out.y.mutable_data<T>() + i * columns;
        for (int64_t j = 0; j < columns; ++j) {
          y[j] = Combine(alpha, y[j], beta, addends[j * column_step]);
        }
      }
    };
    call.pool.ForEachRange(call.out.y.shape()[0], GrainFor(columns),
                           finish_rows);
  }

  RightOperand<T> b_;
};

}  // namespace tenon::ops
