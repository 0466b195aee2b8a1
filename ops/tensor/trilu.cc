#include "ops/core/one_element.h"
#include "ops/tensor/trilu_op.h"

namespace tenon::ops {

Status InferTrilu(const Infer<TriluOp>& node) {
  TENON_TRY(CheckOneElement("k", node.in.k));
  return InferSameAs(node, node.in.input);
}

}  // namespace tenon::ops
