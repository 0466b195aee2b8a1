#include <algorithm>
#include <optional>
#include <span>

#include "ops/core/kernel.h"
#include "ops/nn/max_unpool_op.h"
#include "ops/nn/transposed_window.h"

namespace tenon::ops {
namespace {

// The shape that the output has without `output_shape`, if it is smaller.
std::optional<Shape> SmallerDefaultShape(const Call<MaxUnpoolOp>& call) {
  const TransposedWindow window = {SlidingWindow::Of(call.op)};
  const Shape& output = call.out.output.shape();
  Shape shape = call.in.x.shape();
  for (size_t axis = 2; axis < shape.size(); ++axis) {
    const Result<Dim> extent =
        window.Extent(axis - 2, shape[axis], call.op.kernel_shape[axis - 2]);
    if (!extent.ok() || extent->number() > output[axis]) return std::nullopt;
    shape[axis] = extent->number();
  }
  return shape != output ? std::optional(shape) : std::nullopt;
}

// Whether MaxPool can have made the indices from an input of this shape.
bool CanComeFrom(const Shape& shape, const Call<MaxUnpoolOp>& call) {
  const SlidingWindow window = SlidingWindow::Of(call.op);
  const Shape& pooled = call.in.x.shape();
  const std::span<const int64_t> indices = call.in.i.values<int64_t>();
  for (int64_t element = 0; element < std::ssize(indices); ++element) {
    int64_t index = indices[element];
    int64_t stop = element;
    if (index < 0) return false;
    for (size_t axis = shape.size() - 1; axis >= 2; --axis) {
      const int64_t tap = index % shape[axis] + window.pad_begin(axis - 2) -
                          stop % pooled[axis] * window.stride(axis - 2);
      if (tap < 0 || tap >= window.kernel_shape[axis - 2]) return false;
      index /= shape[axis];
      stop /= pooled[axis];
    }
    if (index != stop) return false;
  }
  return true;
}

// The index in `to` of the element that has this one in `from`.
int64_t Reindex(int64_t index, const Shape& from, const Shape& to) {
  int64_t result = 0;
  int64_t stride = 1;
  for (size_t axis = from.size(); axis-- > 0;) {
    result += index % from[axis] * stride;
    index /= from[axis];
    stride *= to[axis];
  }
  return result;
}

}  // namespace

template <typename T>
struct MaxUnpoolCpu {
  struct Plan {
    std::optional<Shape> smaller;
  };

  Result<Plan> Reshape(const Call<MaxUnpoolOp>& call) const {
    return Plan{SmallerDefaultShape(call)};
  }

  Status Run(const Call<MaxUnpoolOp>& call, const Plan& plan) const {
    // MaxPool counts through the shape that it pooled, which is `output_shape`.
    // The standard's example counts through the default shape instead. Only
    // the indices can tell which is meant.
    const Shape& shape = call.out.output.shape();
    const bool is_smaller = plan.smaller && CanComeFrom(*plan.smaller, call) &&
                            !CanComeFrom(shape, call);

    const int64_t size = call.out.output.size();
    const T* values = call.in.x.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    std::fill_n(output, size, T());
    for (const int64_t index : call.in.i.values<int64_t>()) {
      if (index < 0 || index >= size) {
        return Invalid("index ", index, " is out of range for ", shape);
      }
      output[is_smaller ? Reindex(index, *plan.smaller, shape) : index] =
          *values++;
    }
    return Ok();
  }
};

}  // namespace tenon::ops
