#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/image/non_max_suppression_op.h"

namespace tenon::ops {
namespace {

struct Box {
  float area() const { return (right - left) * (bottom - top); }

  float left;
  float top;
  float right;
  float bottom;
};

struct Candidate {
  // The greatest is taken first.
  friend bool operator<(Candidate a, Candidate b) {
    return a.score < b.score || (a.score == b.score && a.index > b.index);
  }

  float score;
  int64_t index;
};

struct Rules {
  bool centered;
  int64_t most_boxes;
  float most_overlap;
  std::optional<float> score_threshold;
};

template <typename T>
std::optional<T> ScalarOf(const Tensor* input) {
  if (input == nullptr || input->size() == 0) return std::nullopt;
  return *input->data<T>();
}

// Overlaps stay the same if x and y trade places, so their order is ignored.
Box BoxOf(const float* box, bool centered) {
  if (centered) {
    return {box[0] - box[2] / 2, box[1] - box[3] / 2, box[0] + box[2] / 2,
            box[1] + box[3] / 2};
  }
  return {std::min(box[0], box[2]), std::min(box[1], box[3]),
          std::max(box[0], box[2]), std::max(box[1], box[3])};
}

// Intersection over union.
float Overlap(const Box& a, const Box& b) {
  const Box common = {std::max(a.left, b.left), std::max(a.top, b.top),
                      std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
  if (common.right <= common.left || common.bottom <= common.top) return 0;
  return common.area() / (a.area() + b.area() - common.area());
}

// The boxes of one image and class. A heap orders only as many as are needed.
std::vector<int64_t> Select(const float* boxes, std::span<const float> scores,
                            const Rules& rules) {
  std::vector<Candidate> heap;
  for (int64_t i = 0; i < std::ssize(scores); ++i) {
    if (rules.score_threshold ? scores[i] > *rules.score_threshold
                              : !std::isnan(scores[i])) {
      heap.push_back({scores[i], i});
    }
  }
  std::make_heap(heap.begin(), heap.end());

  std::vector<int64_t> indices;
  std::vector<Box> taken;
  for (; !heap.empty() && std::ssize(taken) < rules.most_boxes;
       heap.pop_back()) {
    std::pop_heap(heap.begin(), heap.end());
    const Box box = BoxOf(boxes + 4 * heap.back().index, rules.centered);
    const auto hides = [&](const Box& better) {
      return Overlap(better, box) > rules.most_overlap;
    };
    if (std::any_of(taken.begin(), taken.end(), hides)) continue;
    taken.push_back(box);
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
    const Rules rules = {
        .centered = call.op.center_point_box,
        .most_boxes =
            ScalarOf<int64_t>(call.in.max_output_boxes_per_class).value_or(0),
        .most_overlap = ScalarOf<float>(call.in.iou_threshold).value_or(0),
        .score_threshold = ScalarOf<float>(call.in.score_threshold)};
    if (!(rules.most_overlap >= 0 && rules.most_overlap <= 1)) {
      return Invalid("iou_threshold must be from 0 to 1, not ",
                     rules.most_overlap);
    }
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
