#include <span>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/sequence/position.h"
#include "ops/sequence/sequence_insert_op.h"

namespace tenon::ops {

struct SequenceInsertPortable {
  static Result<Tensor> Owned(const Call<SequenceInsertOp>& call,
                              const Tensor& tensor) {
    if (tensor.owner() != nullptr) return tensor;
    TENON_ASSIGN(Tensor copy,
                 Tensor::Allocate(tensor.type(), tensor.shape(), call.device));
    TENON_TRY(call.stream.Copy(copy.mutable_raw(), call.device, tensor.raw(),
                               tensor.device(), tensor.bytes()));
    return copy;
  }

  Status Run(const Call<SequenceInsertOp>& call) const {
    const std::span<const Value> items = call.in.input_sequence.items();
    size_t position = items.size();
    if (call.in.position != nullptr) {
      TENON_ASSIGN(position, ResolvePosition(*call.in.position, items.size(),
                                             /*past_end=*/true));
    }
    if (position == items.size()) {
      // The executor would copy a borrowed item too, but rebuild the sequence.
      TENON_ASSIGN(Tensor item, Owned(call, call.in.tensor));
      call.out.output_sequence =
          call.in.input_sequence.Appended(std::move(item));
      return Ok();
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
