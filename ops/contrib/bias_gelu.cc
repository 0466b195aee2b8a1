#include "ops/contrib/bias_gelu_op.h"
#include "ops/math/add_op.h"
#include "ops/math/gelu_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandBiasGelu(const Expansion<BiasGeluOp>& node,
                                Rewriter& rewriter) {
  const ValueId sum = rewriter.Emit(AddOp{}, {node.in.a, node.in.b});
  return ValueIds{rewriter.Emit(GeluOp{}, {sum})};
}

}  // namespace tenon::ops
