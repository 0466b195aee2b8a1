#include "ops/text/tokenizer_op.h"

namespace tenon::ops {

Status InferTokenizer(const Infer<TokenizerOp>& node) {
  if (node.op.separators.empty() == node.op.tokenexp.value_or("").empty())
    return Invalid("it needs either `tokenexp` or `separators`");
  node.out.y.shape.emplace(node.in.x.dims()).push_back(Dim::Unknown());
  return Ok();
}

}  // namespace tenon::ops
