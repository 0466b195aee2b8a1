#include <string>
#include <utility>

#include "ops/recurrent/gru_op.h"
#include "ops/recurrent/layer.h"

namespace tenon::ops {

Status InferGRU(const Infer<GRUOp>& node) {
  return InferRecurrent(node, kGruCell);
}

Result<ValueIds> RespellForward(Draft node, Rewriter& rewriter) {
  if (node.attributes.Get<std::string>("direction") == "foward") {
    node.attributes.Set("direction", std::string("forward"));
  }
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
