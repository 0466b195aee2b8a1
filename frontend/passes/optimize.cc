#include "frontend/passes/optimize.h"

#include <string_view>

#include "frontend/ir/verify.h"
#include "frontend/passes/expand.h"
#include "frontend/passes/fold_constants.h"
#include "frontend/passes/remove_dead_code.h"
#include "frontend/passes/widen_narrow_floats.h"

namespace tenon::passes {
namespace {

struct Stage {
  std::string_view name;
  Pass pass;
  bool required = false;
};

constexpr Stage kStages[] = {
    {"dead code removal", RemoveDeadCode, /*required=*/true},
    {"expansion", Expand, /*required=*/true},
    {"constant folding", FoldConstants},
    {"widening", WidenNarrowFloats, /*required=*/true},
    {"constant folding", FoldConstants},
    {"dead code removal", RemoveDeadCode, /*required=*/true},
};

// Bodies go first, so that what they stop capturing can be erased.
Status ApplyWithin(ir::Graph& graph, Pass pass, const Context& context) {
  for (const ir::NodeId id : graph.nodes()) {
    for (const ir::Subgraph& body : graph.node(id).bodies) {
      TENON_TRY(ApplyWithin(*body.graph, pass, context));
    }
  }
  return pass(graph, context);
}

}  // namespace

Status Prepare(ir::Graph& graph, const Context& context, bool optimize) {
  for (const Stage& stage : kStages) {
    if (!optimize && !stage.required) continue;
    TENON_TRY(ApplyWithin(graph, stage.pass, context));
    // This costs far less than the passes do, and turns a fault in one into an
    // error rather than a wrong answer.
    TENON_TRY(ir::Verify(graph).At("after ", stage.name));
  }
  return Ok();
}

}  // namespace tenon::passes
