#include "ops/control/stack.h"

#include <algorithm>
#include <utility>

#include "ops/control/slices.h"
#include "ops/core/axis.h"

namespace tenon::ops {

Status Stack::Set(int64_t position, const Tensor& item) {
  if (empty()) {
    TENON_ASSIGN(axis_, ResolveAxis(stated_axis_, item.rank() + 1));
    item_shape_ = item.shape();
  } else if (item.shape() != item_shape_) {
    return Invalid("the body gave shape ", item_shape_, " and later ",
                   item.shape(), " for an output that is stacked");
  }
  if (empty() || position >= capacity_) {
    TENON_TRY(Reserve(item, position < capacity_ ? capacity_ : 2 * position));
  }
  return WriteSlices(call_, item, items_, axis_, position);
}

Status Stack::Clear(int64_t begin, int64_t end) {
  Shape shape = item_shape_;
  shape.insert(axis_, end - begin);
  TENON_ASSIGN(Tensor zeros, Tensor::Allocate(items_.type(), shape));
  std::fill_n(zeros.mutable_raw(), zeros.bytes(), std::byte{0});
  return WriteSlices(call_, zeros, items_, axis_, begin);
}

Status Stack::Finish(int64_t count, Tensor& output) const {
  if (empty()) return Ok();
  TENON_ASSIGN(output, Slices(call_, items_, axis_, 0, count));
  return Ok();
}

Status Stack::Reserve(const Tensor& item, int64_t capacity) {
  Shape shape = item_shape_;
  shape.insert(axis_, capacity);
  TENON_ASSIGN(Tensor larger,
               Tensor::Allocate(item.type(), shape, item.device()));
  if (!empty()) TENON_TRY(WriteSlices(call_, items_, larger, axis_, 0));
  items_ = std::move(larger);
  capacity_ = capacity;
  return Ok();
}

}  // namespace tenon::ops
