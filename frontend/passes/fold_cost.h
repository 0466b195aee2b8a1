// What folding a node takes, so that a small model cannot make a load endless.

#ifndef TENON_FRONTEND_PASSES_FOLD_COST_H_
#define TENON_FRONTEND_PASSES_FOLD_COST_H_

#include <cstdint>
#include "frontend/ir/graph.h"
#include "runtime/tensor.h"

namespace tenon::passes {

// With the text of its strings.
int64_t StoredBytes(const Tensor& tensor);

// A rough bound in simple operations, for operands of so many bytes in all.
double FoldingWork(const ir::Graph& graph, const ir::Node& node, int64_t bytes);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FOLD_COST_H_
