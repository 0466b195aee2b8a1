#include "ops/cuda/positions.h"

#include <algorithm>

#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/nest.h"

namespace tenon::cuda {
namespace {

// Each position is an index times `stride`, plus its offset in `others`.
Result<Positions> Place(const KernelCall& call, size_t axis, int64_t stride,
                        const Nest& others, Faults faults) {
  TENON_TRY(others.Check());
  const int64_t extent = call.inputs[0]->tensor().shape()[axis],
                count = call.inputs[1]->tensor().size();
  const AnyArray indices = AnyArray::Of(&call.inputs[1]->tensor());
  auto* const positions = reinterpret_cast<int64_t*>(call.scratch);
  TENON_TRY(ForEach(call.stream, count, [=] __device__(int64_t i) {
    const int64_t index = faults.Resolve(indices.Read<int64_t>(i), extent);
    positions[i] = index < 0 ? -1 : index * stride + others.At(i)[0];
  }));
  return Positions{positions, count};
}

// The extents of the axes that a tuple indexes.
struct Tuple {
  static constexpr int64_t kMaxLength = 16;

  int64_t extents[kMaxLength];
  int64_t length;
};

template <typename W>
Status TakeWords(const W* data, AxisSplit split, Positions positions, W* output,
                 Stream& stream) {
  return ForEach(
      stream, split.outer * positions.count * split.inner,
      [=] __device__(int64_t i) {
        const int64_t slice = i / split.inner, block = slice / positions.count;
        const int64_t position =
            positions.data[slice - block * positions.count];
        output[i] =
            position < 0
                ? W{}
                : data[(block * split.extent + position - slice) * split.inner +
                       i];
      });
}

}  // namespace

Result<Positions> AxisPositions(const KernelCall& call, size_t axis,
                                Faults faults) {
  return Place(call, axis, 1, Nest(), faults);
}

Result<Positions> ElementPositions(const KernelCall& call, size_t axis,
                                   Faults faults) {
  const Shape strides = Strides(call.inputs[0]->tensor().shape());
  Nest others;
  for (size_t i = 0; i < strides.size(); ++i)
    others.Append(
        {call.inputs[1]->tensor().shape()[i], {i == axis ? 0 : strides[i]}});
  return Place(call, axis, strides[axis], others, faults);
}

Result<Positions> SlicePositions(const KernelCall& call, size_t batch_axes,
                                 Faults faults) {
  const Tensor& tuples = call.inputs[1]->tensor();
  Tuple tuple = {{}, tuples.shape().back()};
  if (tuple.length > Tuple::kMaxLength)
    return Unsupported("the GPU indexes at most ", Tuple::kMaxLength,
                       " axes at once");
  std::copy_n(call.inputs[0]->tensor().shape().begin() + batch_axes,
              tuple.length, tuple.extents);
  const int64_t count = Product(tuples.shape().slice(0, tuples.rank() - 1));
  const int64_t per_batch =
      Product(tuples.shape().slice(batch_axes, tuples.rank() - 1));
  const AnyArray indices = AnyArray::Of(&tuples);
  auto* const positions = reinterpret_cast<int64_t*>(call.scratch);
  TENON_TRY(ForEach(call.stream, count, [=] __device__(int64_t i) {
    int64_t position = i / per_batch;
    for (int64_t axis = 0; axis < tuple.length && position >= 0; ++axis) {
      const int64_t index = faults.Resolve(
          indices.Read<int64_t>(i * tuple.length + axis), tuple.extents[axis]);
      position = index < 0 ? -1 : position * tuple.extents[axis] + index;
    }
    positions[i] = position;
  }));
  return Positions{positions, count};
}

Status Take(const KernelCall& call, AxisSplit split, Positions positions) {
  const Tensor& data = call.inputs[0]->tensor();
  std::byte* const output = call.outputs[0]->tensor().mutable_raw();
  const uint64_t slice_bytes = split.inner * SizeOf(data.type());
  const uint64_t bits = sizeof(Word<16>) | slice_bytes |
                        reinterpret_cast<uintptr_t>(data.raw()) |
                        reinterpret_cast<uintptr_t>(output);
  return WithWord(bits & (~bits + 1), [&](auto word) {
    using W = decltype(word);
    split.inner = slice_bytes / sizeof(W);
    return TakeWords(reinterpret_cast<const W*>(data.raw()), split, positions,
                     reinterpret_cast<W*>(output), call.stream);
  });
}

}  // namespace tenon::cuda
