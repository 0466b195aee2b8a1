#include <bit>

#include "ops/core/kernel.h"
#include "ops/cuda/bisection.h"
#include "ops/cuda/compaction.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/sort.h"
#include "ops/image/non_max_suppression_op.h"
#include "ops/image/suppression_rules.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {
namespace {

using cuda::kWarp;
using cuda::kWholeWarp;

// The SortKey of a float32 has its information in this many high bits. A
// candidate's key has its list above them.
constexpr int kScoreBits = 35;

// The scores that are admitted, by list and then from the best down. A list is
// one class of one image, and an index counts through all the scores.
struct Candidates {
  __device__ int64_t FirstOf(uint64_t list) const {
    return cuda::FirstWhere(
        count, [&](int64_t i) { return items[i].key >> kScoreBits >= list; });
  }

  KeyedIndex* items;
  int64_t count;
  int64_t classes;
  int64_t boxes;
};

// Takes a warp's boxes that are still alive, best first, unless an earlier one
// hides them. Returns how many of the list are taken then.
__device__ int64_t TakeFromWarp(const SuppressionRules& rules, Box box,
                                bool alive, int64_t count, Box* taken,
                                bool* is_taken) {
  for (; count < rules.most_boxes; ++count) {
    const int best = __ffs(__ballot_sync(kWholeWarp, alive ? 1 : 0)) - 1;
    if (best < 0) break;
    const auto from_best = [&](float side) {
      return __shfl_sync(kWholeWarp, side, best);
    };
    const Box better = {from_best(box.left), from_best(box.top),
                        from_best(box.right), from_best(box.bottom)};
    if (threadIdx.x % kWarp == best) {
      taken[count] = box;
      *is_taken = true;
      alive = false;
    }
    alive = alive && !rules.Hides(better, box);
  }
  return count;
}

// A block takes a list, with a candidate for each thread at a time. Its warps
// choose in turn, and those that wait check their boxes against what is taken.
__global__ void SelectKernel(SuppressionRules rules, Candidates candidates,
                             const float* boxes, Box* all_taken, bool* marks) {
  __shared__ int64_t counts[cuda::kWarpsInBlock];
  const int64_t begin = candidates.FirstOf(blockIdx.x),
                end = candidates.FirstOf(blockIdx.x + 1);
  const int warp = threadIdx.x / kWarp;
  boxes += blockIdx.x / candidates.classes * candidates.boxes * 4;
  Box* const taken = all_taken + begin;
  int64_t count = 0;
  for (int64_t first = begin; first < end && count < rules.most_boxes;
       first += cuda::kBlock) {
    const int64_t own = first + threadIdx.x;
    bool alive = own < end;
    const Box box = alive ? rules.BoxOf(boxes + candidates.items[own].index %
                                                    candidates.boxes * 4)
                          : Box{};
    int64_t checked = 0;
    for (int turn = 0; turn < cuda::kWarpsInBlock; ++turn) {
      for (; warp >= turn && alive && checked < count; ++checked)
        alive = !rules.Hides(taken[checked], box);
      if (warp == turn) {
        count = TakeFromWarp(rules, box, alive, count, taken, marks + own);
        if (threadIdx.x % kWarp == 0) counts[turn] = count;
      }
      __syncthreads();
      count = counts[turn];
    }
  }
}

Status Admit(const SuppressionRules& rules, const Tensor& input, bool* marks,
             Stream& stream) {
  const float* const scores = input.data<float>();
  return cuda::ForEach(stream, input.size(), [=] __device__(int64_t i) {
    marks[i] = rules.Admits(scores[i]);
  });
}

// Also clears a mark for each.
Status Sort(const float* scores, cuda::Positions admitted,
            Candidates candidates, bool* marks, Stream& stream) {
  const int64_t padded = std::bit_ceil<uint64_t>(admitted.count);
  TENON_TRY(cuda::ForEach(stream, padded, [=] __device__(int64_t i) {
    candidates.items[i] = cuda::Padding();
    if (i >= admitted.count) return;
    const int64_t index = admitted.data[i];
    const uint64_t list = index / candidates.boxes;
    candidates.items[i] = {
        list << kScoreBits | ~SortKey(scores[index]) >> (64 - kScoreBits),
        index};
    marks[i] = false;
  }));
  return cuda::SortKeyedIndexes(candidates.items, padded, stream);
}

Status WriteRows(Candidates candidates, cuda::Positions taken, int64_t* rows,
                 Stream& stream) {
  return cuda::ForEach(stream, taken.count, [=] __device__(int64_t i) {
    const int64_t index = candidates.items[taken.data[i]].index,
                  list = index / candidates.boxes;
    rows[3 * i] = list / candidates.classes;
    rows[3 * i + 1] = list % candidates.classes;
    rows[3 * i + 2] = index % candidates.boxes;
  });
}

}  // namespace

struct NonMaxSuppressionCuda {
  // The lists of marked positions take the start of the scratch space.
  struct Plan {
    ScratchArray<bool> marks;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<NonMaxSuppressionOp>& call) const {
    const Tensor& scores = call.in.scores;
    if (scores.size() > 0 &&
        scores.size() / scores.shape()[2] >> (63 - kScoreBits) != 0)
      return Unsupported("scores of shape ", scores.shape(),
                         " have too many classes for the GPU");
    ScratchLayout scratch;
    scratch.AddBytes(cuda::MarkedScratchBytes(scores.size()));
    TENON_ASSIGN(const auto marks, scratch.Add<bool>(scores.shape()));
    return Plan{marks, scratch.bytes()};
  }

  Status Run(const Call<NonMaxSuppressionOp>& call, const Plan& plan) const {
    TENON_ASSIGN(const auto rules, SuppressionRules::Of(call));
    const Tensor& scores = call.in.scores;
    bool* const marks = plan.marks.In(call.scratch);
    TENON_TRY(Admit(rules, scores, marks, call.stream));
    TENON_ASSIGN(cuda::Positions listed,
                 cuda::ListMarked(marks, scores.size(), call.scratch, call));
    // A threshold leaves few of the scores, so their room is found only now.
    const size_t room = std::bit_ceil<uint64_t>(listed.count);
    TENON_ASSIGN(
        const Buffer memory,
        call.device.Allocate(room * (sizeof(KeyedIndex) + sizeof(Box))));
    const Candidates candidates = {reinterpret_cast<KeyedIndex*>(memory.get()),
                                   listed.count, scores.shape()[1],
                                   scores.shape()[2]};
    if (listed.count > 0) {
      TENON_TRY(
          Sort(scores.data<float>(), listed, candidates, marks, call.stream));
      TENON_TRY(cuda::Launch(
          call.stream, SelectKernel, scores.size() / candidates.boxes, rules,
          candidates, call.in.boxes.data<float>(),
          reinterpret_cast<Box*>(candidates.items + room), marks));
      TENON_ASSIGN(listed,
                   cuda::ListMarked(marks, listed.count, call.scratch, call));
    }
    Tensor& rows = call.out.selected_indices;
    TENON_ASSIGN(rows, Tensor::Allocate(ElementType::kInt64, {listed.count, 3},
                                        call.device));
    return WriteRows(candidates, listed, rows.mutable_data<int64_t>(),
                     call.stream);
  }
};

}  // namespace tenon::ops
