// Checks a graph's invariants, which every pass must keep.

#ifndef TENON_FRONTEND_IR_VERIFY_H_
#define TENON_FRONTEND_IR_VERIFY_H_

#include "frontend/ir/graph.h"
#include "runtime/base/status.h"

namespace tenon::ir {

// Each value is defined once and before its uses, knows its producer and
// exactly its users, and has a type; and operands that share a type variable
// agree.
Status Verify(const Graph& graph);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_VERIFY_H_
