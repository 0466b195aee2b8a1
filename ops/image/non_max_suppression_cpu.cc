#include <algorithm>
#include <span>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/image/non_max_suppression_op.h"
#include "ops/image/suppression_rules.h"

namespace tenon::ops {
namespace {

struct Candidate {
  // The greatest is taken first.
  friend bool operator<(Candidate a, Candidate b) {
    return a.score < b.score || (a.score == b.score && a.index > b.index);
  }

  float score;
  int64_t index;
};

// The boxes that have been kept, laid out to be compared in vectors.
class TakenBoxes {
 public:
  void Add(const Box& box) {
    const size_t lane = count_++ % kLanes;
    if (lane == 0) blocks_.emplace_back();
    Block& block = blocks_.back();
    block.left[lane] = box.left;
    block.top[lane] = box.top;
    block.right[lane] = box.right;
    block.bottom[lane] = box.bottom;
  }

  bool Hide(const Box& box, const SuppressionRules& rules) const {
    return std::ranges::any_of(blocks_, [&](const Block& block) {
      int hits = 0;
#pragma clang loop unroll(disable)
      for (size_t i = 0; i < kLanes; ++i) {
        hits += rules.Hides(
            {block.left[i], block.top[i], block.right[i], block.bottom[i]},
            box);
      }
      return hits > 0;
    });
  }

 private:
  static constexpr size_t kLanes = 16;

  // A lane that is not in use holds an empty box, which hides nothing.
  struct Block {
    float left[kLanes] = {};
    float top[kLanes] = {};
    float right[kLanes] = {};
    float bottom[kLanes] = {};
  };

  std::vector<Block> blocks_;
  size_t count_ = 0;
};

// The boxes of one image and class. A heap orders only as many as are needed.
std::vector<int64_t> Select(const float* boxes, std::span<const float> scores,
                            const SuppressionRules& rules) {
  std::vector<Candidate> heap;
  for (int64_t i = 0; i < std::ssize(scores); ++i) {
    if (rules.Admits(scores[i])) heap.push_back({scores[i], i});
  }
  std::make_heap(heap.begin(), heap.end());

  std::vector<int64_t> indices;
  TakenBoxes taken;
  for (; !heap.empty() && std::ssize(indices) < rules.most_boxes;
       heap.pop_back()) {
    std::pop_heap(heap.begin(), heap.end());
    const Box box = rules.BoxOf(boxes + 4 * heap.back().index);
    if (taken.Hide(box, rules)) continue;
    taken.Add(box);
    indices.push_back(heap.back().index);
  }
  return indices;
}

// `selected` has a list for each image and class.
Result<Tensor> ToRows(const std::vector<std::vector<int64_t>>& selected,
                      int64_t classes) {
  int64_t count = 0;
  for (const std::vector<int64_t>& boxes : selected) count += std::ssize(boxes);
  TENON_ASSIGN(Tensor rows, Tensor::Allocate(ElementType::kInt64, {count, 3}));
  int64_t* row = rows.mutable_data<int64_t>();
  for (int64_t list = 0; list < std::ssize(selected); ++list) {
    for (const int64_t box : selected[list]) {
      *row++ = list / classes;
      *row++ = list % classes;
      *row++ = box;
    }
  }
  return rows;
}

}  // namespace

struct NonMaxSuppressionCpu {
  Status Run(const Call<NonMaxSuppressionOp>& call) const {
    TENON_ASSIGN(const auto rules, SuppressionRules::Of(call));
    const AxisSplit scores = SplitAt(call.in.scores.shape(), 1);
    const int64_t classes = scores.extent;
    const int64_t boxes = scores.inner;
    std::vector<std::vector<int64_t>> selected(
        boxes > 0 ? scores.outer * classes : 0);
    call.pool.ForEach(std::ssize(selected), [&](int64_t list, int /*thread*/) {
      selected[list] = Select(
          call.in.boxes.data<float>() + list / classes * boxes * 4,
          call.in.scores.values<float>().subspan(list * boxes, boxes), rules);
    });
    TENON_ASSIGN(call.out.selected_indices, ToRows(selected, classes));
    return Ok();
  }
};

}  // namespace tenon::ops
