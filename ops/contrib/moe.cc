#include "ops/contrib/expert_shapes.h"
#include "ops/contrib/moe_op.h"

namespace tenon::ops {

Status InferMoE(const Infer<MoEOp>& node) { return InferExperts(node); }

}  // namespace tenon::ops
