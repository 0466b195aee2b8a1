#include <span>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/sequence/position.h"
#include "ops/sequence/sequence_insert_op.h"

namespace tenon::ops {

struct SequenceInsertPortable {
  Status Run(const Call<SequenceInsertOp>& call) const {
    const std::span<const Value> items = call.in.input_sequence.items();
    size_t position = items.size();
    if (call.in.position != nullptr) {
      TENON_ASSIGN(position, ResolvePosition(*call.in.position, items.size(),
                                             /*past_end=*/true));
    }
    std::vector<Value> longer;
    longer.reserve(items.size() + 1);
    longer.assign(items.begin(), items.end());
    longer.emplace(longer.begin() + position, call.in.tensor);
    call.out.output_sequence = Value::Sequence(std::move(longer));
    return Ok();
  }
};

}  // namespace tenon::ops
