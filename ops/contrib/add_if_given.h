// An optional bias, in an expansion.

#ifndef TENON_OPS_CONTRIB_ADD_IF_GIVEN_H_
#define TENON_OPS_CONTRIB_ADD_IF_GIVEN_H_

#include "ops/core/definition.h"
#include "ops/math/add_op.h"

namespace tenon::ops {

inline ValueId AddIfGiven(Rewriter& rewriter, ValueId x,
                          const ValueId* addend) {
  return addend != nullptr ? rewriter.Emit(AddOp{}, {x, *addend}) : x;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_ADD_IF_GIVEN_H_
