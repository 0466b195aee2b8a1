// The driver of the optional passes: visit a node, build what should take its
// place, and make the change only if the target can run it. A target may have
// only some operators and types.

#ifndef TENON_FRONTEND_PASSES_REWRITE_H_
#define TENON_FRONTEND_PASSES_REWRITE_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

// With no results but kNoValue, the rewrite declines.
struct Replacement {
  ValueIds results;
  // What each result stands for. By default, the outputs of the visited node.
  ValueIds replaced;
};

// `build` gets a builder just before the node. Returns whether the graph has
// changed. If so, new nodes that read only constants are folded, and if not,
// they are erased.
Result<bool> TryRewrite(ir::Graph& graph, ir::NodeId id,
                        const PassContext& context,
                        FunctionRef<Replacement(ir::Builder&)> build);

// Tries that on each node in turn. `file` names the rewrite in the ledger.
Status RewriteNodes(ir::Graph& graph, const PassContext& context,
                    FunctionRef<Replacement(ir::NodeId, ir::Builder&)> build,
                    const char* file = __builtin_FILE_NAME());

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_REWRITE_H_
