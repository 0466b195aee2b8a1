#include "ops/index/positions.h"

#include <algorithm>
#include <atomic>
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/wide_loop.h"

namespace tenon::ops {
namespace {

Status OutOfRange(int64_t index, size_t axis, const Shape& data) {
  return Invalid("index ", index, " is out of range for axis ", axis, " of ",
                 data);
}

template <typename Index>
Status FirstOutside(std::span<const Index> indices, const Shape& data,
                    size_t axis) {
  const auto is_outside = [extent = data[axis]](int64_t index) {
    return index < -extent || index >= extent;
  };
  return OutOfRange(*std::ranges::find_if(indices, is_outside), axis, data);
}

template <typename Index>
Status Resolve(std::span<const Index> indices, const Shape& data, size_t axis,
               int64_t* positions) {
  const int64_t extent = data[axis];
  // With no early exit, the loop is vectorised. A fault sets the sign bit.
  uint64_t faults = 0;
  cpu::RunWide([&faults, indices, positions, extent] {
    const int64_t size = extent;
    int64_t* next = positions;
    uint64_t signs = 0;
    for (const int64_t index : indices) {
      const uint64_t position = *next++ = index < 0 ? index + size : index;
      signs |= position | (size - 1 - position);
    }
    faults = signs;
  });
  return faults >> 63 == 0 ? Ok() : FirstOutside(indices, data, axis);
}

// For `count` of the indices and their positions, from `first` on.
Status Resolve(const Tensor& indices, int64_t first, int64_t count,
               const Shape& data, size_t axis, int64_t* positions) {
  const auto part = [&](auto all) {
    return Resolve(all.subspan(first, count), data, axis, positions + first);
  };
  return indices.type() == ElementType::kInt32
             ? part(indices.values<int32_t>())
             : part(indices.values<int64_t>());
}

}  // namespace

Result<Positions> AxisPositions(const Tensor& indices, const Shape& data,
                                size_t axis, std::byte* scratch) {
  auto* positions = reinterpret_cast<int64_t*>(scratch);
  TENON_TRY(Resolve(indices, 0, indices.size(), data, axis, positions));
  return Positions(positions, indices.size());
}

Result<Positions> ElementPositions(const Tensor& indices, const Shape& data,
                                   size_t axis, std::byte* scratch,
                                   ThreadPool& pool) {
  auto* const positions = reinterpret_cast<int64_t*>(scratch);
  const cpu::LoopNest nest = OtherAxes(indices.shape(), data, axis);
  const auto add_other_axes =
      [positions, stride = Strides(data)[axis], step = nest.loop(0).strides[0]](
          int64_t first, int64_t count, cpu::Offsets at) {
        const int64_t scale = stride, advance = step;
        int64_t offset = at[0];
#pragma clang loop vectorize(disable)
        for (int64_t& position : std::span(positions + first, count)) {
          position = position * scale + offset;
          offset += advance;
        }
      };
  std::atomic<bool> failed = false;
  pool.ForEachRange(
      nest.steps(), cpu::kCheapGrain, [&](int64_t begin, int64_t end) {
        if (Resolve(indices, begin, end - begin, data, axis, positions).ok()) {
          nest.ForEachRun(begin, end, add_other_axes);
        } else {
          failed = true;
        }
      });
  if (failed) return FirstBadIndex(indices, data, axis);
  return Positions(positions, indices.size());
}

cpu::LoopNest OtherAxes(const Shape& indices, const Shape& data, size_t axis) {
  const Shape strides = Strides(data);
  cpu::LoopNest nest;
  for (size_t i = 0; i < data.size(); ++i) {
    nest.Append({indices[i], {i == axis ? 0 : strides[i]}});
  }
  return nest;
}

Status FirstBadIndex(const Tensor& indices, const Shape& data, size_t axis) {
  return indices.type() == ElementType::kInt32
             ? FirstOutside(indices.values<int32_t>(), data, axis)
             : FirstOutside(indices.values<int64_t>(), data, axis);
}

int64_t CountTuples(const Tensor& indices) {
  return Product(indices.shape().slice(0, indices.rank() - 1));
}

Result<Positions> SlicePositions(const Tensor& indices, const Shape& data,
                                 size_t batch_axes, std::byte* scratch) {
  auto* positions = reinterpret_cast<int64_t*>(scratch);
  const int64_t count = CountTuples(indices);
  const int64_t per_batch =
      Product(indices.shape().slice(batch_axes, indices.rank() - 1));
  const size_t end_axis = batch_axes + indices.shape().back();
  const bool is_int32 = indices.type() == ElementType::kInt32;
  int64_t next = 0;
  for (int64_t tuple = 0, batch = 0; tuple < count; ++batch) {
    for (const int64_t end = tuple + per_batch; tuple < end; ++tuple) {
      int64_t position = batch;
      for (size_t axis = batch_axes; axis < end_axis; ++axis) {
        const int64_t index = is_int32 ? indices.data<int32_t>()[next++]
                                       : indices.data<int64_t>()[next++];
        const int64_t extent = data[axis];
        if (index < -extent || index >= extent) {
          return OutOfRange(index, axis, data);
        }
        position = position * extent + (index < 0 ? index + extent : index);
      }
      positions[tuple] = position;
    }
  }
  return Positions(positions, count);
}

}  // namespace tenon::ops
