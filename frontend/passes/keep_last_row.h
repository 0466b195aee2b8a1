// Cuts a graph's output down to its last row, as a decoder needs only the last
// position's logits. The cut moves up through the layers that treat each row
// apart, so that they compute no other.

#ifndef TENON_FRONTEND_PASSES_KEEP_LAST_ROW_H_
#define TENON_FRONTEND_PASSES_KEEP_LAST_ROW_H_

#include <cstddef>

#include "frontend/passes/pass.h"

namespace tenon::passes {

// The output keeps its rank, and must never be empty. It stays whole if its
// rank is unknown, or if a node reads it.
Status KeepLastRow(ir::Graph& graph, size_t output, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_KEEP_LAST_ROW_H_
