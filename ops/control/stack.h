// Gathers the tensors that the trips of a loop emit, along a new axis.

#ifndef TENON_OPS_CONTROL_STACK_H_
#define TENON_OPS_CONTROL_STACK_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// The first item decides the type, the shape and the device.
class Stack {
 public:
  // `axis` is one of the result's. A position beyond `capacity`, which is
  // positive unless nothing is set, doubles the room.
  Stack(const KernelCall& call, int64_t axis, int64_t capacity)
      : call_(call), stated_axis_(axis), capacity_(capacity) {}

  bool empty() const { return items_.type() == ElementType::kUndefined; }

  Status Set(int64_t position, const Tensor& item);

  // Sets the positions in [begin, end) to zeros. It must not be empty.
  Status Clear(int64_t begin, int64_t end);

  // Assigns the first `count` positions to `output`. An empty stack does not
  // know its shape, and leaves the output for the executor to fill in.
  Status Finish(int64_t count, Tensor& output) const;

 private:
  Status Reserve(const Tensor& item, int64_t capacity);

  const KernelCall& call_;
  int64_t stated_axis_;
  int64_t capacity_;
  size_t axis_ = 0;
  Shape item_shape_;
  Tensor items_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTROL_STACK_H_
