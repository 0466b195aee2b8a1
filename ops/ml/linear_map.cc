#include "ops/ml/linear_map.h"

#include <vector>

#include "ops/cpu/convert/convert.h"

namespace tenon::ops {

template <typename T>
Status LinearMap<T>::Pack(std::span<const float> weights, int64_t outputs) {
  outputs_ = outputs;
  features_ = std::ssize(weights) / outputs;
  const std::vector<T> converted(weights.begin(), weights.end());
  ThreadPool alone(1);
  TENON_ASSIGN(weights_, cpu::PackedMatrix<T>::Pack(
                             converted.data(), features_, outputs_,
                             {.stride = features_, .transposed = true}, alone));
  return Ok();
}

template <typename T>
uint64_t LinearMap<T>::SampleBytes(const Tensor& x, int64_t rows) const {
  return x.type() == kElementTypeOf<T> ? 0 : rows * features_ * sizeof(T);
}

template <typename T>
const T* LinearMap<T>::Samples(const Tensor& x, int64_t first, int64_t rows,
                               std::byte* scratch) const {
  if (x.type() == kElementTypeOf<T>) return x.data<T>() + first * features_;
  cpu::Convert(x.type(), x.raw() + first * features_ * SizeOf(x.type()),
               kElementTypeOf<T>, scratch, rows * features_);
  return reinterpret_cast<const T*>(scratch);
}

template <typename T>
void LinearMap<T>::Apply(const T* samples, int64_t rows,
                         std::span<const T> bias, T* y,
                         ThreadPool& pool) const {
  // With packed weights, a plan is a few numbers and asks for no scratch.
  const cpu::GemmPlan<T> plan({.rows = rows,
                               .columns = outputs_,
                               .depth = features_,
                               .a = {.stride = features_},
                               .c = {.stride = outputs_}},
                              pool.threads());
  plan.Run({.a = samples,
            .b = weights_->panels(),
            .c = y,
            .epilogue = {.bias = bias.empty() ? nullptr : bias.data()}},
           nullptr, pool);
}

template class LinearMap<float>;
template class LinearMap<double>;

}  // namespace tenon::ops
