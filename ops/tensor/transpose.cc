#include <algorithm>

#include "ops/core/permutation.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {

Status InferTranspose(const Infer<TransposeOp>& node) {
  if (!node.in.data.shape && node.op.perm.empty()) return Ok();
  const Dims dims =
      node.in.data.shape.value_or(Dims(node.op.perm.size(), Dim::Unknown()));
  const Shape permutation = TransposePermutation(node.op.perm, dims.size());
  if (!std::ranges::is_permutation(permutation,
                                   TransposePermutation({}, dims.size()))) {
    return Invalid("perm ", permutation, " does not list each axis of ", dims,
                   " once");
  }
  node.out.transposed.shape = Permuted(dims, permutation);
  return Ok();
}

}  // namespace tenon::ops
