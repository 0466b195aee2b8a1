#include <cstdint>
#include <utility>
#include <vector>

#include "ops/control/slices.h"
#include "ops/core/kernel.h"
#include "ops/sequence/split_to_sequence_op.h"
#include "runtime/memory_budget.h"

namespace tenon::ops {

class SplitToSequencePortable {
 public:
  Status Run(const Call<SplitToSequenceOp>& call) const {
    const Tensor& input = call.in.input;
    const size_t axis = call.op.axis.In(input.rank());
    const bool drops_axis = call.in.split == nullptr && !call.op.keepdims;
    MemoryBudget::Claim claim;
    TENON_ASSIGN(const Shape extents,
                 PartExtents(call.in.split, input.shape()[axis], claim));
    std::vector<Value> parts(extents.size());
    int64_t begin = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
      TENON_ASSIGN(parts[i],
                   drops_axis ? SliceAt(call, input, axis, begin)
                              : Slices(call, input, axis, begin, extents[i]));
      begin += extents[i];
    }
    call.out.output_sequence = Value::Sequence(std::move(parts));
    return Ok();
  }

 private:
  // An empty tensor can have an axis so long that no memory holds the list of
  // its parts.
  static constexpr int64_t kMostParts = int64_t{1} << 27;

  static Result<Shape> PartExtents(const Tensor* split, int64_t extent,
                                   MemoryBudget::Claim& claim) {
    if (split == nullptr) return EqualParts(1, extent, claim);
    Shape stated = *KnownIntegers(Fact::Of(*split));
    if (split->rank() == 0) return EqualParts(stated[0], extent, claim);
    int64_t left = extent;
    for (const int64_t part : stated) {
      left = part < 0 || left < 0 ? -1 : left - part;
    }
    if (left == 0) return stated;
    return Invalid("cannot split an extent of ", extent, " into ", stated);
  }

  static Result<Shape> EqualParts(int64_t part, int64_t extent,
                                  MemoryBudget::Claim& claim) {
    if (part <= 0) return Invalid("`split` must be positive, not ", part);
    if (extent / part > kMostParts) {
      return OutOfMemory("cannot hold ", extent / part, " parts");
    }
    TENON_TRY(claim.RaiseTo(extent / part * sizeof(Value)));
    Shape extents(extent / part, part);
    if (extent % part != 0) extents.push_back(extent % part);
    return extents;
  }
};

}  // namespace tenon::ops
