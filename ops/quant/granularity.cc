#include "ops/quant/granularity.h"

#include "ops/core/axis.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {
namespace {

bool MayBeSingle(const Dims& shape) { return !Conflict(Product(shape), 1); }

Status CheckScale(const Dims& x, const Dims& scale, int64_t axis,
                  int64_t block_size) {
  const bool is_blocked =
      block_size > 0 && !x.empty() && scale.size() == x.size();
  if (!is_blocked && MayBeSingle(scale)) return Ok();
  TENON_ASSIGN(const size_t index, ResolveAxis(axis, x.size()));
  Dims expected = {x[index]};
  if (block_size > 0) {
    expected = x;
    // Rounds up, without overflow at any block size.
    expected[index] = FloorDivide(x[index] - 1, block_size) + 1;
  }
  if (MayBeEqual(scale, expected)) return Ok();
  return Invalid("an input of shape ", x,
                 " needs one scale or scales of shape ", expected, ", not ",
                 scale);
}

}  // namespace

Status CheckGranularity(const Fact& x, const Fact& scale,
                        const Fact* zero_point, int64_t axis,
                        int64_t block_size) {
  if (!scale.shape) return Ok();
  if (zero_point != nullptr && zero_point->shape &&
      !MayBeEqual(scale.dims(), zero_point->dims()) &&
      !(MayBeSingle(scale.dims()) && MayBeSingle(zero_point->dims()))) {
    return Invalid("the scale has shape ", scale.dims(),
                   ", but the zero point has shape ", zero_point->dims());
  }
  return x.shape ? CheckScale(x.dims(), scale.dims(), axis, block_size) : Ok();
}

}  // namespace tenon::ops
