#include "ops/control/slices.h"

#include "ops/cpu/copy/strided_copy.h"

namespace tenon::ops {
namespace {

// Evenly spaced runs of a tensor's elements.
struct Rows {
  const std::byte* At(int64_t row) const {
    return tensor.raw() + (first + row * stride) * SizeOf(tensor.type());
  }

  const Tensor& tensor;
  int64_t first;
  int64_t stride;
};

// A stream copies one run at a time, which on the host is needlessly slow.
Status CopyRows(const KernelCall& call, int64_t rows, int64_t width,
                const Rows& source, const Rows& target) {
  const size_t size = SizeOf(source.tensor.type());
  const Device& from = source.tensor.device();
  const Device& to = target.tensor.device();
  const auto target_at = [&](int64_t row) {
    return const_cast<std::byte*>(target.At(row));
  };
  if (rows > 1 && &from == &Host() && &to == &Host()) {
    cpu::StridedCopy(Shape{rows, width}, Shape{source.stride, 1},
                     Shape{target.stride, 1}, size)
        .Run(source.At(0), target_at(0), call.pool);
    return Ok();
  }
  for (int64_t row = 0; row < rows; ++row) {
    TENON_TRY(call.stream.Copy(target_at(row), to, source.At(row), from,
                               width * size));
  }
  return Ok();
}

}  // namespace

Status WriteSlices(const KernelCall& call, const Tensor& part, Tensor& whole,
                   size_t axis, int64_t begin) {
  if (part.size() == 0) return Ok();
  const auto [outer, extent, inner] = SplitAt(whole.shape(), axis);
  const int64_t width = part.size() / outer;
  return CopyRows(call, outer, width, {part, 0, width},
                  {whole, begin * inner, extent * inner});
}

Result<Tensor> Slices(const KernelCall& call, const Tensor& whole, size_t axis,
                      int64_t begin, int64_t count) {
  const auto [outer, extent, inner] = SplitAt(whole.shape(), axis);
  const Rows source{whole, begin * inner, extent * inner};
  Shape shape = whole.shape();
  shape[axis] = count;
  if (outer == 1 || count == extent) {
    Tensor view = Tensor::Borrow(whole.type(), shape, nullptr, whole.device());
    view.Bind(source.At(0), whole.owner());
    return view;
  }
  TENON_ASSIGN(Tensor part,
               Tensor::Allocate(whole.type(), shape, whole.device()));
  if (part.size() == 0) return part;
  const int64_t width = count * inner;
  TENON_TRY(CopyRows(call, outer, width, source, {part, 0, width}));
  return part;
}

Result<Tensor> SliceAt(const KernelCall& call, const Tensor& whole, size_t axis,
                       int64_t position) {
  TENON_ASSIGN(const Tensor slice, Slices(call, whole, axis, position, 1));
  Shape shape = whole.shape();
  shape.erase(axis);
  return slice.Reshaped(shape);
}

}  // namespace tenon::ops
