#include <algorithm>
#include <string_view>
#include <vector>

#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/linalg/product_shape.h"

namespace tenon::ops {

namespace {

// The contiguous axis must end up among the last `reach`.
Result<Dims> Permute(const Dims& dims, std::string_view name,
                     const std::vector<int64_t>& perm, size_t reach) {
  const int64_t rank = std::ssize(dims);
  bool valid = std::ssize(perm) == rank;
  for (int64_t axis = 0; valid && axis < rank; ++axis) {
    valid = std::ranges::count(perm, axis) == 1;
  }
  if (!valid)
    return Invalid(name, " ", perm, " does not permute the axes of ", dims);
  if (std::find(perm.end() - reach, perm.end(), rank - 1) == perm.end()) {
    return Invalid(name, " ", perm, " moves the last axis too far");
  }
  Dims permuted;
  for (const int64_t axis : perm) permuted.push_back(dims[axis]);
  return permuted;
}

}  // namespace

Status InferPermutedMatMul(const Infer<PermutedMatMulOp>& node) {
  const PermutedMatMulOp& op = node.op;
  TENON_ASSIGN(const Dims a, Permute(node.in.a.dims(), "perm_a", op.perm_a, 2));
  TENON_ASSIGN(const Dims b, Permute(node.in.b.dims(), "perm_b", op.perm_b, 2));
  TENON_ASSIGN(const Dims product, ProductShape(a, b));
  TENON_ASSIGN(node.out.y.shape, Permute(product, "perm_y", op.perm_y, 1));
  return Ok();
}

}  // namespace tenon::ops
