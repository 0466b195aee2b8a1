// What the classical models do with their raw scores, a row for each sample.

#ifndef TENON_OPS_ML_SCORES_H_
#define TENON_OPS_ML_SCORES_H_

#include <cstdint>

#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// Numbered as in TreeEnsemble. The other specs list the names in this order.
enum class PostTransform : uint8_t {
  kNone,
  kSoftmax,
  kLogistic,
  kSoftmaxZero,  // Leaves zeros out, and as they are.
  kProbit,
};

template <typename O>
PostTransform PostTransformOf(const O& op) {
  return static_cast<PostTransform>(op.post_transform);
}

// Whether the scores may be probabilities already, rather than margins.
inline bool TakesProbabilities(PostTransform transform) {
  return transform == PostTransform::kNone ||
         transform == PostTransform::kProbit;
}

// `scores` is a matrix of float32 or float64.
void Transform(PostTransform transform, Tensor& scores, ThreadPool& pool);

// Sets one element of `y` to one of `labels`.
void SetLabel(const Tensor& labels, int64_t label, Tensor& y, int64_t row);

// Gives each row the label of its first greatest score.
void SetTopLabels(const Tensor& labels, const Tensor& scores, Tensor& y,
                  ThreadPool& pool);

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_SCORES_H_
