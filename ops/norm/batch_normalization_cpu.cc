#include <cmath>
#include <cstdint>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/norm/batch_normalization_op.h"

namespace tenon::ops {
namespace {

// The vectors beside X are float32 or float64, whichever X is.
double Read(const Tensor& vector, int64_t index) {
  return vector.type() == ElementType::kFloat32 ? vector.data<float>()[index]
                                                : vector.data<double>()[index];
}

void Write(Tensor* vector, int64_t index, double value) {
  if (vector == nullptr) return;
  if (vector->type() == ElementType::kFloat32) {
    vector->mutable_data<float>()[index] = static_cast<float>(value);
  } else {
    vector->mutable_data<double>()[index] = value;
  }
}

struct Moments {
  double mean;
  double variance;
};

template <typename T>
Moments MomentsOfChannel(const T* x, AxisSplit shape, int64_t channel) {
  const auto average = [&](auto term) {
    double sum = 0;
    for (int64_t item = 0; item < shape.outer; ++item) {
      const T* plane = x + (item * shape.extent + channel) * shape.inner;
      for (int64_t i = 0; i < shape.inner; ++i) sum += term(plane[i]);
    }
    return sum / static_cast<double>(shape.outer * shape.inner);
  };
  const double mean = average([](T value) { return value; });
  return {mean,
          average([mean](T value) { return (value - mean) * (value - mean); })};
}

}  // namespace

template <typename T>
struct BatchNormalizationCpu {
  struct Plan {
    AxisSplit shape;
    cpu::Broadcast broadcast;
    size_t scratch_bytes;  // A factor and a shift for each channel.
  };

  Result<Plan> Reshape(const Call<BatchNormalizationOp>& call) const {
    const Tensor& x = call.in.x;
    const AxisSplit split =
        x.rank() > 1 ? SplitAt(x.shape(), 1) : AxisSplit{x.size(), 1, 1};
    const Shape all = {split.outer, split.extent, split.inner};
    const Shape channels = {split.extent, 1};
    return Plan{split, cpu::Broadcast(all, {all, channels, channels}),
                2 * split.extent * sizeof(T)};
  }

  // The moments to normalise by. Training also writes the running ones.
  static Moments ChooseMoments(const Call<BatchNormalizationOp>& call,
                               AxisSplit shape, int64_t channel) {
    const Moments given = {Read(call.in.input_mean, channel),
                           Read(call.in.input_var, channel)};
    if (!call.op.training_mode) return given;
    const Moments batch = MomentsOfChannel(call.in.x.data<T>(), shape, channel);
    const double momentum = call.op.momentum;
    Write(call.out.running_mean, channel,
          std::lerp(batch.mean, given.mean, momentum));
    Write(call.out.running_var, channel,
          std::lerp(batch.variance, given.variance, momentum));
    return batch;
  }

  Status Run(const Call<BatchNormalizationOp>& call, const Plan& plan) const {
    const auto [outer, channels, inner] = plan.shape;
    T* factors = reinterpret_cast<T*>(call.scratch);
    T* shifts = factors + channels;
    const auto prepare = [&](int64_t begin, int64_t end) {
      for (int64_t channel = begin; channel < end; ++channel) {
        const auto [mean, variance] = ChooseMoments(call, plan.shape, channel);
        const double factor = Read(call.in.scale, channel) /
                              std::sqrt(variance + call.op.epsilon);
        factors[channel] = static_cast<T>(factor);
        shifts[channel] =
            static_cast<T>(Read(call.in.b, channel) - mean * factor);
      }
    };
    call.pool.ForEachRange(
        channels, GrainFor(call.op.training_mode ? outer * inner : 1), prepare);

    const T* x = call.in.x.data<T>();
    T* y = call.out.y.mutable_data<T>();
    if constexpr (std::is_same_v<T, float>) {
      cpu::MultiplyAdd(plan.broadcast, x, factors, shifts, y, call.pool);
    } else {
      cpu::Map(
          plan.broadcast, x, factors, shifts, y, call.pool,
          [](T value, T factor, T shift) { return value * factor + shift; });
    }
    return Ok();
  }
};

}  // namespace tenon::ops
