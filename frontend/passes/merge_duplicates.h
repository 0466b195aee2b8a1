// Lets one value stand for all that are known to equal it: small constants,
// integers with the same formulas, and the results of one operator on the same
// inputs. Exporters repeat a mask and its shape arithmetic in every layer.

#ifndef TENON_FRONTEND_PASSES_MERGE_DUPLICATES_H_
#define TENON_FRONTEND_PASSES_MERGE_DUPLICATES_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status MergeDuplicates(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_MERGE_DUPLICATES_H_
