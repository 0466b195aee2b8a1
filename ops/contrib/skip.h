// What the two normalisations of a residual sum share.

#ifndef TENON_OPS_CONTRIB_SKIP_H_
#define TENON_OPS_CONTRIB_SKIP_H_

#include "ops/contrib/add_if_given.h"
#include "ops/core/definition.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {

template <typename O>
Status InferSkip(const Infer<O>& node) {
  const Dims& shape = node.in.input.dims();
  TENON_TRY(CheckBroadcastsTo(node.in.skip.dims(), shape).At("input skip"));
  TENON_TRY(ExpectShape("gamma", &node.in.gamma, {shape.back()}));
  TENON_TRY(ExpectShape("bias", node.in.bias, {shape.back()}));
  node.out.output.shape = shape;
  if (Fact* sum = node.out.input_skip_bias_sum) sum->shape = shape;
  for (Fact* moment : {node.out.mean, node.out.inv_std_var}) {
    if (moment == nullptr) continue;
    moment->shape = shape;
    moment->shape->back() = 1;
  }
  return Ok();
}

// The bias goes first, where a product before it can take in both.
template <typename O>
ValueId SkipSum(const Expansion<O>& node, Rewriter& rewriter) {
  const ValueId biased = AddIfGiven(rewriter, node.in.input, node.in.bias);
  return rewriter.Emit(AddOp{}, {biased, node.in.skip});
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_SKIP_H_
