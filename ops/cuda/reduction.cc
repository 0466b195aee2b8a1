#include "ops/cuda/reduction.h"

#include <algorithm>
#include <bit>

#include "ops/cuda/block.h"
#include "runtime/base/shape.h"

namespace tenon::cuda {
namespace {

// Enough to fill the largest GPUs.
constexpr int64_t kEnoughBlocks = 1024;
// A thread with fewer terms would spend longer on combining than on reading.
constexpr int64_t kFewestTermsOfLane = 8, kFewestTermsOfPart = 32;

int64_t PowerOfTwoFor(int64_t count, int64_t most) {
  return std::bit_ceil(
      static_cast<uint64_t>(std::clamp<int64_t>(count, 1, most)));
}

}  // namespace

Reduction::Reduction(std::span<const int64_t> shape,
                     std::span<const int64_t> axes) {
  const Shape strides = Strides(shape);
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis)
    (std::ranges::count(axes, axis) > 0 ? reduced : kept)
        .Append({shape[axis], {strides[axis]}});
  outputs = kept.steps();
  terms = reduced.steps();
  lanes_adjoin = reduced.innermost().strides[0] == 1;
  lanes = PowerOfTwoFor(
      terms / kFewestTermsOfLane,
      lanes_adjoin ? kBlock : kBlock / PowerOfTwoFor(outputs, kWarp));
  const int64_t blocks = std::max<int64_t>(CeilDiv(outputs, kBlock / lanes), 1);
  parts = std::max<int64_t>(
      std::min(kEnoughBlocks / blocks, terms / lanes / kFewestTermsOfPart), 1);
  if (parts > 1) scratch_bytes = outputs * parts * kTotalBytes;
}

}  // namespace tenon::cuda
