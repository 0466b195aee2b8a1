#include "ops/index/scatter_elements_op.h"
#include "ops/index/scatter_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandScatter(const Expansion<ScatterOp>& node,
                               Rewriter& rewriter) {
  const auto& [data, indices, updates] = node.in;
  return ValueIds{rewriter.Emit(ScatterElementsOp{.axis = node.op.axis},
                                {data, indices, updates})};
}

}  // namespace tenon::ops
