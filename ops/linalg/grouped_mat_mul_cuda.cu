// An item is a position in group_indices, and so a row of the output. A few
// items each read their own weights. More are sorted into tiles of one group.

#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/tiled_product.h"
#include "ops/linalg/grouped_mat_mul_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {
namespace {

constexpr int kTileItems = 64;

struct Selections {
  // -1 for an index that is out of range.
  __device__ int64_t GroupOf(int64_t item) const {
    const auto group = indices.Read<int64_t>(item);
    if (group >= 0 && group < groups) return group;
    faults.Report(cuda::Fault::Kind::kIndex, group, groups);
    return -1;
  }

  cuda::AnyArray indices;
  int64_t items;
  int64_t groups;
  cuda::Faults faults;
};

// An entry that is not in use is -1.
struct ItemTiles {
  int64_t count;
  int64_t* groups;
  int64_t* items;
  uint32_t* ends;  // Of each group's items so far.
};

// One block. The order within a group may vary, and changes no result.
__global__ void SortItemsKernel(Selections selections, ItemTiles tiles) {
  const auto for_each = [](int64_t count, auto visit) {
    for (int64_t i = threadIdx.x; i < count; i += cuda::kBlock) visit(i);
    __syncthreads();
  };
  for_each(tiles.count * kTileItems, [&](int64_t i) { tiles.items[i] = -1; });
  for_each(selections.groups, [&](int64_t group) { tiles.ends[group] = 0; });
  for_each(selections.items, [&](int64_t item) {
    if (const int64_t group = selections.GroupOf(item); group >= 0)
      atomicAdd(&tiles.ends[group], 1U);
  });
  for_each(1, [&](int64_t /*only*/) {
    uint32_t tile = 0;
    for (int64_t group = 0; group < selections.groups; ++group) {
      const int64_t end = tile + CeilDiv(tiles.ends[group], kTileItems);
      tiles.ends[group] = tile * kTileItems;
      while (tile < end) tiles.groups[tile++] = group;
    }
    while (tile < tiles.count) tiles.groups[tile++] = -1;
  });
  for_each(selections.items, [&](int64_t item) {
    if (const int64_t group = selections.GroupOf(item); group >= 0)
      tiles.items[atomicAdd(&tiles.ends[group], 1U)] = item;
  });
}

template <typename T>
struct GroupedProblem {
  using Number = cuda::Wide<T>;

  __device__ Number Input(int64_t item, int64_t k) const {
    return cuda::Widen(input[item / selections * depth + k]);
  }
  __device__ Number Weight(int64_t group, int64_t k, int64_t column) const {
    return cuda::Widen(
        weights[group * depth * columns +
                (transposed ? column * depth + k : k * columns + column)]);
  }
  __device__ void Write(int64_t item, int64_t group, int64_t column,
                        Number sum) const {
    if (bias != nullptr) sum += cuda::Widen(bias[group * columns + column]);
    output[item * columns + column] = cuda::Narrow<T>(sum);
  }

  __device__ Number A(int64_t tile, int64_t row, int64_t k) const {
    const int64_t item = tiles.items[tile * kTileItems + row];
    return item < 0 ? 0 : Input(item, k);
  }
  __device__ Number B(int64_t tile, int64_t k, int64_t column) const {
    return tiles.groups[tile] < 0 ? 0 : Weight(tiles.groups[tile], k, column);
  }
  __device__ void Store(int64_t tile, int64_t row, int64_t column,
                        Number sum) const {
    if (const int64_t item = tiles.items[tile * kTileItems + row]; item >= 0)
      Write(item, tiles.groups[tile], column, sum);
  }

  const T* input;
  const T* weights;
  const T* bias;
  T* output;
  int64_t selections;
  int64_t depth;
  int64_t columns;
  bool transposed;
  ItemTiles tiles;
};

// A block makes a square of 16 columns of one item by 16 parts of the depth.
constexpr int kSide = 16;

template <typename T>
__global__ void GroupedGemvKernel(
    Selections selections, const __grid_constant__ GroupedProblem<T> problem) {
  __shared__ cuda::Wide<T> parts[kSide][kSide];
  const int64_t item = blockIdx.x % selections.items,
                group = selections.GroupOf(item);
  // Neighbouring threads read neighbouring weights.
  const int fast = threadIdx.x % kSide, slow = threadIdx.x / kSide,
            part = problem.transposed ? fast : slow,
            across = problem.transposed ? slow : fast;
  const int64_t column = blockIdx.x / selections.items * kSide + across;
  const bool exists = group >= 0 && column < problem.columns;
  cuda::Wide<T> sum = 0;
#pragma unroll 8
  for (int64_t k = part; k < (exists ? problem.depth : 0); k += kSide)
    sum += problem.Input(item, k) * problem.Weight(group, k, column);
  parts[part][across] = sum;
  __syncthreads();
  if (part > 0 || !exists) return;
  for (int i = 1; i < kSide; ++i) sum += parts[i][across];
  problem.Write(item, group, column, sum);
}

}  // namespace

template <typename T>
struct GroupedMatMulCuda {
  struct Plan {
    int64_t tiles = 0;
    ScratchArray<int64_t> groups;
    ScratchArray<int64_t> items;
    ScratchArray<uint32_t> ends;
    size_t scratch_bytes = 0;
  };

  Result<Plan> Reshape(const Call<GroupedMatMulOp>& call) const {
    constexpr int kFewItemsOfGroup = 4;
    const int64_t items = call.in.group_indices.size(),
                  groups = call.in.weights.shape()[0];
    Plan plan;
    if (items <= kFewItemsOfGroup * groups) return plan;
    plan.tiles = CeilDiv(items, kTileItems) + groups;
    if (plan.tiles * kTileItems > INT32_MAX)
      return Unsupported("the GPU takes under 2^31 selections");
    ScratchLayout scratch;
    TENON_ASSIGN(plan.groups, scratch.Add<int64_t>({plan.tiles}));
    TENON_ASSIGN(plan.items, scratch.Add<int64_t>({plan.tiles, kTileItems}));
    TENON_ASSIGN(plan.ends, scratch.Add<uint32_t>({groups}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<GroupedMatMulOp>& call, const Plan& plan) const {
    const Tensor& indices = call.in.group_indices;
    const Selections selections = {cuda::AnyArray::Of(&indices), indices.size(),
                                   call.in.weights.shape()[0],
                                   cuda::FaultsOf(call)};
    const GroupedProblem<T> problem = {
        call.in.input.data<T>(),
        call.in.weights.data<T>(),
        DataOrNull<T>(call.in.bias),
        call.out.output.mutable_data<T>(),
        indices.shape()[1],
        call.in.input.shape()[1],
        call.out.output.shape()[2],
        call.op.trans_b,
        {plan.tiles, plan.groups.In(call.scratch), plan.items.In(call.scratch),
         plan.ends.In(call.scratch)}};
    NotePath(plan.tiles == 0 ? "GEMV" : "sorted GEMM");
    if (plan.tiles == 0)
      return cuda::Launch(
          call.stream, GroupedGemvKernel<T>,
          {selections.items * CeilDiv(problem.columns, kSide), kSide * kSide},
          selections, problem);
    TENON_TRY(cuda::Launch(call.stream, SortItemsKernel, 1, selections,
                           problem.tiles));
    return cuda::TiledProduct<cuda::Wide<T>>(
        {plan.tiles, kTileItems, problem.columns, problem.depth, true,
         problem.transposed},
        problem, call.stream);
  }
};

}  // namespace tenon::ops
