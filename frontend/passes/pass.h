// What every pass is. A pass rewrites one graph and leaves its bodies alone:
// optimize.cc applies it to those.

#ifndef TENON_FRONTEND_PASSES_PASS_H_
#define TENON_FRONTEND_PASSES_PASS_H_

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

// IWYU pragma: begin_exports
#include "frontend/ir/builder.h"
#include "frontend/ir/graph.h"
#include "frontend/ir/target.h"
#include "runtime/base/status.h"
// IWYU pragma: end_exports
#include "frontend/passes/fold_cache.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/limits.h"
#include "runtime/value.h"

namespace tenon::passes {

// A rule, by its place in a list that a file holds.
struct RuleId {
  std::string_view file;
  size_t index = 0;
  size_t list_size = 1;

  auto operator<=>(const RuleId&) const = default;
};

// What the passes have done to a model so far.
struct Ledger {
  // By how much the passes may still enlarge the constants.
  int64_t spare_bytes = 0;
  double spare_work = 0;  // See FoldingWork.
  FoldCache folded;
  // How often each rule that was tried has applied.
  std::map<RuleId, int64_t> rewrites;
};

struct PassContext {
  ir::Target target;
  const Limits& limits;
  Ledger& ledger;
  // Runs a graph of constants on the host.
  FunctionRef<Result<std::vector<Value>>(const ir::Graph&, const Limits&)>
      evaluate;
};

using Pass = Status (*)(ir::Graph& graph, const PassContext& context);

// Visits those of the graph's present nodes that are left when their turn
// comes.
inline Status ForEachNode(ir::Graph& graph,
                          FunctionRef<Status(ir::NodeId)> visit) {
  for (const ir::NodeId id : graph.nodes()) {
    if (graph.Has(id)) TENON_TRY(visit(id));
  }
  return Ok();
}

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_PASS_H_
