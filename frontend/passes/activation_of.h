// Reads a node as the activation of a GEMM or a convolution.

#ifndef TENON_FRONTEND_PASSES_ACTIVATION_OF_H_
#define TENON_FRONTEND_PASSES_ACTIVATION_OF_H_

#include <optional>

#include "frontend/passes/pass.h"
#include "ops/core/attribute_groups.h"

namespace tenon::passes {

// Nothing unless it is a clamp, or an operator whose spec has an `activation`
// that the target's epilogues can apply.
std::optional<ops::ActivationAttributes> ActivationOf(const ir::Node& node,
                                                      const ir::Target& target,
                                                      const Rewriter& rewriter);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_ACTIVATION_OF_H_
