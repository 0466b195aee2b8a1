#include "ops/core/mat_mul_shape.h"

#include <algorithm>

#include "ops/core/relations.h"

namespace tenon::ops {

Result<Dims> MatMulShape(const Dims& a, const Dims& b) {
  const size_t a_batch = std::max<size_t>(a.size(), 2) - 2;
  const size_t b_batch = std::max<size_t>(b.size(), 2) - 2;
  if (Conflict(a.back(), b[b_batch])) {
    return Invalid("cannot multiply ", a, " by ", b, ": ", a.back(),
                   " columns meet ", b[b_batch], " rows");
  }
  Result<Dims> shape =
      BroadcastShapes(a.slice(0, a_batch), b.slice(0, b_batch));
  if (!shape.ok()) return shape.status().At("cannot multiply ", a, " by ", b);
  if (a.size() > 1) shape->push_back(a[a_batch]);
  if (b.size() > 1) shape->push_back(b.back());
  return shape;
}

}  // namespace tenon::ops
