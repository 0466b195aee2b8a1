// What the relations of operators with bodies have in common.

#ifndef TENON_OPS_CONTROL_BODY_FACTS_H_
#define TENON_OPS_CONTROL_BODY_FACTS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/fact.h"
#include "runtime/relation.h"

namespace tenon::ops {

// Infers a body, which must have `outputs` outputs.
Result<std::vector<Fact>> InferBodyOf(const Inference& node, Body body,
                                      std::span<const Fact> inputs,
                                      size_t outputs);

// Whether the types are equal, except that one may be optional.
bool HoldSameType(const Fact& a, const Fact& b);

// One slice of a tensor along an axis, whose extent must agree with `length`
// and is unified into it.
Result<Fact> SliceFact(const Fact& whole, int64_t axis, Dim& length);

// `length` such items along a new axis.
Result<Fact> StackFact(const Fact& item, int64_t axis, Dim length);

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTROL_BODY_FACTS_H_
