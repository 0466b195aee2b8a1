#include "ops/ml/scores.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <span>

#include "ops/cpu/elementwise/map.h"
#include "ops/cpu/normalize/softmax.h"

namespace tenon::ops {
namespace {

// The normal distribution's quantile, by Winitzki's approximation of the
// inverse error function. It is good to 0.2%, and other engines give just this.
double Probit(double probability) {
  constexpr double kA = 0.147;
  const double x = 2 * probability - 1;
  const double log = std::log1p(-x * x);
  const double b = 2 / (std::numbers::pi * kA) + log / 2;
  return std::copysign(std::sqrt(2 * (std::sqrt(b * b - log / kA) - b)), x);
}

template <typename T>
void SoftmaxOfNonZeros(std::span<T> row) {
  const auto is_zero = [](T score) { return std::abs(score) <= 1e-7F; };
  T top = -std::numeric_limits<T>::infinity();
  for (const T score : row) top = is_zero(score) ? top : std::max(top, score);
  double sum = 0;
  for (T& score : row) {
    score = is_zero(score) ? 0 : std::exp(score - top);
    sum += score;
  }
  if (sum == 0) return;
  for (T& score : row) score /= sum;
}

template <typename T>
void TransformAs(PostTransform transform, Tensor& scores, ThreadPool& pool) {
  T* data = scores.mutable_data<T>();
  const int64_t rows = scores.shape()[0];
  const int64_t width = scores.shape()[1];
  switch (transform) {
    case PostTransform::kNone:
      return;
    case PostTransform::kSoftmax:
      return cpu::Softmax({rows, width, 1}, data, data, pool);
    case PostTransform::kLogistic:
      return cpu::Map(data, data, scores.size(), pool,
                      [](T score) { return 1 / (1 + std::exp(-score)); });
    case PostTransform::kSoftmaxZero:
      return pool.ForEachRange(
          rows, GrainFor(16 * width), [&](int64_t begin, int64_t end) {
            for (int64_t row = begin; row < end; ++row) {
              SoftmaxOfNonZeros(std::span<T>(data + row * width, width));
            }
          });
    case PostTransform::kProbit:
      return cpu::Map(data, data, scores.size(), pool, Probit);
  }
}

}  // namespace

void Transform(PostTransform transform, Tensor& scores, ThreadPool& pool) {
  if (scores.type() == ElementType::kFloat64) {
    TransformAs<double>(transform, scores, pool);
  } else {
    TransformAs<float>(transform, scores, pool);
  }
}

void SetLabel(const Tensor& labels, int64_t label, Tensor& y, int64_t row) {
  const size_t size = SizeOf(y.type());
  std::memcpy(y.mutable_raw() + row * size, labels.raw() + label * size, size);
}

void SetTopLabels(const Tensor& labels, const Tensor& scores, Tensor& y,
                  ThreadPool& pool) {
  const int64_t width = scores.shape()[1];
  pool.ForEachRange(y.size(), GrainFor(width), [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const float* first = scores.data<float>() + row * width;
      SetLabel(labels, std::max_element(first, first + width) - first, y, row);
    }
  });
}

}  // namespace tenon::ops
