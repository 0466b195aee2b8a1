// A Gemm as products of single matrices, for any backend.

#ifndef TENON_OPS_LINALG_GEMM_STACK_H_
#define TENON_OPS_LINALG_GEMM_STACK_H_

#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/linalg/gemm_op.h"
#include "ops/shared/gemm_shape.h"

namespace tenon::ops {

// Only a transposed stack takes several products. Any other A is one tall
// matrix.
inline bool TransposesA(const Call<GemmOp>& call) {
  return call.op.trans_a && call.in.a.rank() > 1;
}

inline GemmShape EachProduct(const Call<GemmOp>& call) {
  const Shape& a = call.in.a.shape();
  return MatrixProduct(
      TransposesA(call) ? Shape(a.slice(a.size() - 2)) : AsRows(a),
      TransposesA(call), call.in.b.shape(), call.op.trans_b);
}

// Calls `multiply(offset in A, offset in Y)` for each product. Y is not empty.
template <typename Multiply>
Status ForEachProduct(const Call<GemmOp>& call, Multiply multiply) {
  const Shape& a = call.in.a.shape();
  const int64_t count =
      TransposesA(call) ? Product(a.slice(0, a.size() - 2)) : 1;
  for (int64_t i = 0; i < count; ++i) {
    TENON_TRY(
        multiply(call.in.a.size() / count * i, call.out.y.size() / count * i));
  }
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_LINALG_GEMM_STACK_H_
