// The mechanical part of moving a node from one version to the next.

#ifndef TENON_FRONTEND_IR_MIGRATION_H_
#define TENON_FRONTEND_IR_MIGRATION_H_

#include "ops/core/rewriter.h"

namespace tenon::ir {

// Gives absent attributes the defaults of the draft's version. A later change
// of a default then leaves the node's meaning alone.
void FillDefaults(Draft& draft);

// Renames attributes, moves inputs and turns attributes into inputs, as the
// next version's history entry says, and makes that the draft's version.
void Migrate(Draft& draft, Rewriter& rewriter);

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_MIGRATION_H_
