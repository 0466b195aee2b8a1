#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_weights.h"
#include "ops/fused/tied_embedding_op.h"

namespace tenon::ops {

Status InferTiedEmbedding(const Infer<TiedEmbeddingOp>& node) {
  const TiedEmbeddingOp& op = node.op;
  const auto& [w, scales, zeros, indices] = node.in;
  const bool suits =
      FormatOf(w.type.element) == WeightFormat::kBlocks
          ? DescribesBlocks(op) && scales != nullptr
          : !op.bits && !op.depth && scales == nullptr && zeros == nullptr;
  if (!suits) return Invalid("the operands do not suit weights of ", w.type);
  if (!w.shape) return Ok();
  if (op.bits) TENON_TRY(CheckBlockShapes(op, w, scales, zeros));
  if (indices.shape)
    node.out.y.shape.emplace(indices.dims()).push_back(DepthOf(op, w.dims()));
  return Ok();
}

}  // namespace tenon::ops
