#include <span>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/sequence/position.h"
#include "ops/sequence/sequence_erase_op.h"

namespace tenon::ops {

struct SequenceErasePortable {
  Status Run(const Call<SequenceEraseOp>& call) const {
    const std::span<const Value> items = call.in.input_sequence.items();
    if (items.empty()) return Invalid("the sequence is empty");
    size_t position = items.size() - 1;
    if (call.in.position != nullptr) {
      TENON_ASSIGN(position, ResolvePosition(*call.in.position, items.size()));
    }
    std::vector<Value> rest(items.begin(), items.end());
    rest.erase(rest.begin() + position);
    call.out.output_sequence = Value::Sequence(std::move(rest));
    return Ok();
  }
};

}  // namespace tenon::ops
