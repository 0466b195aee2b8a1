#include <span>

#include "ops/core/kernel.h"
#include "ops/sequence/position.h"
#include "ops/sequence/sequence_at_op.h"

namespace tenon::ops {

struct SequenceAtPortable {
  Status Run(const Call<SequenceAtOp>& call) const {
    const std::span<const Value> items = call.in.input_sequence.items();
    TENON_ASSIGN(const size_t position,
                 ResolvePosition(call.in.position, items.size()));
    call.out.tensor = items[position].tensor();
    return Ok();
  }
};

}  // namespace tenon::ops
