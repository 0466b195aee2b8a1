#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/sequence/sequence_construct_op.h"

namespace tenon::ops {

struct SequenceConstructPortable {
  Status Run(const Call<SequenceConstructOp>& call) const {
    std::vector<Value> items;
    items.reserve(call.in.inputs.size());
    for (const Tensor& item : call.in.inputs) items.emplace_back(item);
    call.out.output_sequence = Value::Sequence(std::move(items));
    return Ok();
  }
};

}  // namespace tenon::ops
