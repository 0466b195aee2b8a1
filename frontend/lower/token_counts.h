// Finds the arithmetic that tells an attention how full its KV cache is.

#ifndef TENON_FRONTEND_LOWER_TOKEN_COUNTS_H_
#define TENON_FRONTEND_LOWER_TOKEN_COUNTS_H_

#include <set>

#include "frontend/ir/graph.h"

namespace tenon::lower {

// The nodes on integers that lead to a vector which a node with a cache reads,
// as the sums of an attention mask's rows do. They belong on the host: a mask
// grows with every token, and on a device it would move the arena's layout and
// so prevent any replay.
std::set<ir::NodeId> FindTokenCounts(const ir::Graph& graph);

}  // namespace tenon::lower

#endif  // TENON_FRONTEND_LOWER_TOKEN_COUNTS_H_
