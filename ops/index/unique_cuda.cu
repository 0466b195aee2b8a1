#include <bit>
#include <utility>

#include "ops/core/kernel.h"
#include "ops/cuda/bisection.h"
#include "ops/cuda/compaction.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/real_parts.h"
#include "ops/cuda/sort.h"
#include "ops/index/optional_axis.h"
#include "ops/index/unique_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {
namespace {

// The slices of a tensor, as rows of keys that compare like them.
struct SliceKeys {
  SliceKeys(const Tensor& x, AxisSplit slices) : split(slices) {
    const cuda::RealParts real(x);
    numbers = real.numbers;
    split.inner *= real.parts;
    is_float = IsFloat(numbers.type);
  }

  TENON_HOST_DEVICE int64_t columns() const {
    return split.outer * split.inner;
  }

  __device__ uint64_t At(int64_t slice, int64_t column) const {
    const int64_t i =
        (column / split.inner * split.extent + slice) * split.inner +
        column % split.inner;
    if (is_float) return SortKey(numbers.Read<double>(i));
    return numbers.type == ElementType::kUint64
               ? numbers.As<uint64_t, uint64_t>(i)
               : SortKey(numbers.Read<int64_t>(i));
  }

  cuda::AnyArray numbers;
  AxisSplit split;
  bool is_float;
};

// Leaves in `items` the slices in rising order, and equal ones in the order
// that they have. A stable sort for each column, from the last, does that.
Status SortSlices(const SliceKeys& keys, KeyedIndex* items, int64_t* order,
                  Stream& stream) {
  const int64_t count = keys.split.extent,
                padded = std::bit_ceil<uint64_t>(count);
  TENON_TRY(cuda::ForEach(stream, padded, [=] __device__(int64_t i) {
    items[i] = i < count ? KeyedIndex{0, i} : cuda::Padding();
  }));
  for (int64_t column = keys.columns() - 1; column >= 0; --column) {
    TENON_TRY(cuda::ForEach(stream, count, [=] __device__(int64_t i) {
      order[i] = items[i].index;
      items[i] = {keys.At(order[i], column), i};
    }));
    TENON_TRY(cuda::SortKeyedIndexes(items, padded, stream));
    TENON_TRY(cuda::ForEach(stream, count, [=] __device__(int64_t i) {
      items[i].index = order[items[i].index];
    }));
  }
  return Ok();
}

Status MarkGroupStarts(const SliceKeys& keys, const KeyedIndex* slices,
                       bool* marks, Stream& stream) {
  return cuda::ForEach(stream, keys.split.extent, [=] __device__(int64_t i) {
    bool differs = i == 0;
    for (int64_t column = 0; column < keys.columns() && !differs; ++column)
      differs = keys.At(slices[i].index, column) !=
                keys.At(slices[i - 1].index, column);
    marks[i] = differs;
  });
}

// The runs of equal slices among the sorted ones.
struct Groups {
  __device__ int64_t Of(int64_t place) const {
    return cuda::FirstWhere(starts.count,
                            [&](int64_t i) { return starts.data[i] > place; }) -
           1;
  }

  const KeyedIndex* slices;
  int64_t slice_count;
  cuda::Positions starts;
};

// Each listed item has a group's first slice as its key, and the group as its
// index.
Status ListGroups(Groups groups, bool sorted, KeyedIndex* listed,
                  Stream& stream) {
  const int64_t padded = std::bit_ceil<uint64_t>(groups.starts.count);
  TENON_TRY(cuda::ForEach(stream, padded, [=] __device__(int64_t i) {
    listed[i] = cuda::Padding();
    if (i < groups.starts.count)
      listed[i] = {
          static_cast<uint64_t>(groups.slices[groups.starts.data[i]].index), i};
  }));
  return sorted ? Ok() : cuda::SortKeyedIndexes(listed, padded, stream);
}

Status WriteLists(Groups groups, const KeyedIndex* listed, int64_t* numbers,
                  int64_t* firsts, int64_t* inverse, int64_t* counts,
                  Stream& stream) {
  const cuda::Positions starts = groups.starts;
  TENON_TRY(cuda::ForEach(stream, starts.count, [=] __device__(int64_t i) {
    const int64_t group = listed[i].index;
    numbers[group] = i;
    firsts[i] = static_cast<int64_t>(listed[i].key);
    counts[i] = (group + 1 < starts.count ? starts.data[group + 1]
                                          : groups.slice_count) -
                starts.data[group];
  }));
  return cuda::ForEach(stream, groups.slice_count, [=] __device__(int64_t i) {
    inverse[groups.slices[i].index] = numbers[groups.Of(i)];
  });
}

}  // namespace

struct UniqueCuda {
  // The starts of the groups take the start of the scratch space.
  struct Plan {
    AxisSplit split;
    ScratchArray<KeyedIndex> slices;
    ScratchArray<KeyedIndex> groups;
    ScratchArray<int64_t> numbers;
    ScratchArray<bool> marks;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<UniqueOp>& call) const {
    Plan plan = {SplitOrFlatten(call.in.x.shape(), call.op.axis)};
    const int64_t count = plan.split.extent;
    ScratchLayout scratch;
    // Sorting pads its items to a power of two.
    const auto padded = static_cast<int64_t>(std::bit_ceil<uint64_t>(count));
    TENON_ASSIGN(
        const size_t bytes,
        CheckedBytes(ElementType::kUint8, {padded, sizeof(KeyedIndex)}));
    scratch.AddBytes(cuda::MarkedScratchBytes(count));
    plan.slices = {scratch.AddBytes(bytes).offset};
    plan.groups = {scratch.AddBytes(bytes).offset};
    TENON_ASSIGN(plan.numbers, scratch.Add<int64_t>({count}));
    TENON_ASSIGN(plan.marks, scratch.Add<bool>({count}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<UniqueOp>& call, const Plan& plan) const {
    const Tensor& x = call.in.x;
    const SliceKeys keys(x, plan.split);
    KeyedIndex *const slices = plan.slices.In(call.scratch),
                      *const listed = plan.groups.In(call.scratch);
    int64_t* const numbers = plan.numbers.In(call.scratch);
    bool* const marks = plan.marks.In(call.scratch);
    TENON_TRY(SortSlices(keys, slices, numbers, call.stream));
    TENON_TRY(MarkGroupStarts(keys, slices, marks, call.stream));
    Groups groups = {slices, plan.split.extent};
    TENON_ASSIGN(groups.starts, cuda::ListMarked(marks, groups.slice_count,
                                                 call.scratch, call));
    TENON_TRY(ListGroups(groups, call.op.sorted, listed, call.stream));

    const int64_t count = groups.starts.count;
    const auto list = [&](int64_t size) {
      return Tensor::Allocate(ElementType::kInt64, {size}, call.device);
    };
    TENON_ASSIGN(Tensor firsts, list(count));
    TENON_ASSIGN(Tensor inverse, list(groups.slice_count));
    TENON_ASSIGN(Tensor counts, list(count));
    TENON_TRY(WriteLists(groups, listed, numbers,
                         firsts.mutable_data<int64_t>(),
                         inverse.mutable_data<int64_t>(),
                         counts.mutable_data<int64_t>(), call.stream));
    if (call.out.indices != nullptr) *call.out.indices = firsts;
    if (call.out.inverse_indices != nullptr)
      *call.out.inverse_indices = inverse;
    if (call.out.counts != nullptr) *call.out.counts = counts;
    TENON_ASSIGN(
        call.out.y,
        Tensor::Allocate(x.type(), WithExtent(x.shape(), call.op.axis, count),
                         call.device));
    return cuda::Take(call, plan.split, {firsts.data<int64_t>(), count});
  }
};

}  // namespace tenon::ops
