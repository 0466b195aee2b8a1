// The shapes of matrix multiplications.

#ifndef TENON_OPS_CORE_MAT_MUL_SHAPE_H_
#define TENON_OPS_CORE_MAT_MUL_SHAPE_H_

#include "runtime/base/status.h"
#include "runtime/dim.h"

namespace tenon::ops {

// NumPy's matmul: the leading axes broadcast, and a vector is a row on the left
// or a column on the right, whose axis the result lacks. Neither is a scalar.
Result<Dims> MatMulShape(const Dims& a, const Dims& b);

inline Dims TransposedIf(bool transposed, const Dims& matrix) {
  return transposed ? Dims{matrix[1], matrix[0]} : matrix;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_MAT_MUL_SHAPE_H_
