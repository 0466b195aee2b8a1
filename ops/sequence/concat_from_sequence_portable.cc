#include <cstdint>
#include <span>

#include "ops/control/slices.h"
#include "ops/core/kernel.h"
#include "ops/sequence/concat_from_sequence_op.h"

namespace tenon::ops {

// The relation cannot see the shapes in a sequence, so they are checked here.
class ConcatFromSequencePortable {
 public:
  Status Run(const Call<ConcatFromSequenceOp>& call) const {
    const std::span<const Value> parts = call.in.input_sequence.items();
    if (parts.empty()) return Invalid("the sequence is empty");
    const Tensor& first = parts[0].tensor();
    const bool stacks = call.op.new_axis;
    TENON_ASSIGN(const size_t axis,
                 ResolveAxis(call.op.axis, first.rank() + (stacks ? 1 : 0)));
    TENON_ASSIGN(const Shape shape,
                 stacks ? StackedShape(parts, axis) : JoinedShape(parts, axis));
    Tensor& result = call.out.concat_result;
    TENON_ASSIGN(result, Tensor::Allocate(first.type(), shape, first.device()));
    int64_t begin = 0;
    for (const Value& part : parts) {
      TENON_TRY(WriteSlices(call, part.tensor(), result, axis, begin));
      begin += stacks ? 1 : part.tensor().shape()[axis];
    }
    return Ok();
  }

 private:
  static Result<Shape> StackedShape(std::span<const Value> parts, size_t axis) {
    Shape shape = parts[0].tensor().shape();
    for (const Value& part : parts) {
      if (part.tensor().shape() != shape) {
        return Invalid("cannot stack ", shape, " with ", part.tensor().shape());
      }
    }
    shape.insert(axis, std::ssize(parts));
    return shape;
  }

  static Result<Shape> JoinedShape(std::span<const Value> parts, size_t axis) {
    Shape shape = parts[0].tensor().shape();
    int64_t extent = 0;
    for (const Value& part : parts) {
      const Shape& other = part.tensor().shape();
      if (other.size() == shape.size()) shape[axis] = other[axis];
      if (other != shape ||
          __builtin_add_overflow(extent, other[axis], &extent)) {
        return Invalid("cannot join ", parts[0].tensor().shape(), " with ",
                       other, " along axis ", axis);
      }
    }
    shape[axis] = extent;
    return shape;
  }
};

}  // namespace tenon::ops
