// Runs a graph that has no inputs, while a model loads.

#ifndef TENON_FRONTEND_LOWER_EVALUATE_H_
#define TENON_FRONTEND_LOWER_EVALUATE_H_

#include <cstdint>
#include <vector>

#include "frontend/ir/graph.h"
#include "frontend/ir/target.h"
#include "runtime/base/limits.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/thread_pool.h"
#include "runtime/value.h"

namespace tenon::lower {

// On the host. The results come from `allocator` if their sizes are known.
Result<std::vector<Value>> Evaluate(const ir::Graph& graph,
                                    const ir::Target& target,
                                    const Limits& limits, ThreadPool& pool,
                                    const Allocator& allocator);

}  // namespace tenon::lower

#endif  // TENON_FRONTEND_LOWER_EVALUATE_H_
