// What every pass is. A pass rewrites one graph and leaves its bodies alone:
// optimize.cc applies it to those.

#ifndef TENON_FRONTEND_PASSES_PASS_H_
#define TENON_FRONTEND_PASSES_PASS_H_

// IWYU pragma: begin_exports
#include "frontend/ir/builder.h"
#include "frontend/ir/graph.h"
#include "frontend/lower/target.h"
#include "runtime/status.h"
// IWYU pragma: end_exports
#include "runtime/thread_pool.h"

namespace tenon::passes {

struct Context {
  lower::Target target;
  ThreadPool& pool;
};

using Pass = Status (*)(ir::Graph& graph, const Context& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_PASS_H_
