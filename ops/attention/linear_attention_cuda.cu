#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ops/attention/heads.h"
#include "ops/attention/linear_attention_op.h"
#include "ops/attention/linear_attention_shape.h"
#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/shared/head_layout.h"

namespace tenon::ops {
namespace {

using cuda::kWarp;
using cuda::kWarpsInBlock;

template <typename T>
struct Recurrence {
  AttentionShape shape;
  const T* q;
  const T* k;
  const T* v;
  T* y;
  const T* decay;
  HeadLayout decays;
  const T* beta;
  HeadStrides betas;
  float scale;
  cuda::AnyArray past;
  cuda::AnyFloats present;
  cuda::AnyFloats trajectory;
  // For all blocks' parts of the states, if one does not fit in shared memory.
  float* spilled;
};

// The columns of a state do not depend on each other. A block takes 32 of them
// through all tokens: a lane has a column, and a warp every eighth row.
template <typename T>
class StateColumns {
 public:
  __device__ explicit StateColumns(const Recurrence<T>& work)
      : work_(work), shape_(work.shape) {
    const int64_t bands = (shape_.v.size + kWarp - 1) / kWarp,
                  state = blockIdx.x / bands;
    sample_ = state / shape_.v.heads;
    head_ = state % shape_.v.heads;
    column_ = blockIdx.x % bands * kWarp + threadIdx.x % kWarp;
    own_ = (work.spilled != nullptr
                ? work.spilled + blockIdx.x * shape_.k.size * kWarp
                : cuda::DynamicShared<float>()) +
           threadIdx.x % kWarp;
  }

  __device__ void Run() const {
    const int64_t state = sample_ * shape_.v.heads + head_;
    ForEachRow([&](int64_t row, float& element) {
      element = work_.past.data != nullptr && inside()
                    ? work_.past.template Read<float>(Offset(state, row))
                    : 0;
    });
    for (int64_t time = 0; time < shape_.k.length; ++time) {
      Write(time);
      Read(time);
      Store(work_.trajectory,
            (sample_ * shape_.v.length + time) * shape_.v.heads + head_);
    }
    Store(work_.present, state);
  }

 private:
  __device__ bool inside() const { return column_ < shape_.v.size; }
  __device__ int64_t Offset(int64_t state, int64_t row) const {
    return (state * shape_.k.size + row) * shape_.v.size + column_;
  }

  template <typename Visit>
  __device__ void ForEachRow(Visit visit) const {
    for (int64_t row = threadIdx.x / kWarp; row < shape_.k.size;
         row += kWarpsInBlock)
      visit(row, own_[row * kWarp]);
  }

  // The product of a vector and this lane's column.
  __device__ float Multiply(const T* vector) const {
    __shared__ float sums[kWarpsInBlock][kWarp];
    float sum = 0;
    ForEachRow([&](int64_t row, float element) {
      sum += cuda::Widen(vector[row]) * element;
    });
    sums[threadIdx.x / kWarp][threadIdx.x % kWarp] = sum;
    __syncthreads();
    sum = 0;
    for (const auto& of_warp : sums) sum += of_warp[threadIdx.x % kWarp];
    __syncthreads();
    return sum;
  }

  __device__ void Write(int64_t time) const {
    const T* const key =
        work_.k + shape_.k.Offset(
                      sample_, head_ / (shape_.v.heads / shape_.k.heads), time);
    float value =
        inside() ? cuda::Widen(
                       work_.v[shape_.v.Offset(sample_, head_, time) + column_])
                 : 0;
    if (work_.decay != nullptr) {
      const T* const logarithms =
          work_.decay + work_.decays.Offset(sample_, head_, time);
      const int step = work_.decays.size == 1 ? 0 : 1;
      ForEachRow([&](int64_t row, float& element) {
        element *= std::exp(cuda::Widen(logarithms[row * step]));
      });
    }
    if (work_.beta != nullptr)
      value =
          cuda::Widen(work_.beta[work_.betas.Offset(sample_, head_, time)]) *
          (value - Multiply(key));
    ForEachRow([&](int64_t row, float& element) {
      element += cuda::Widen(key[row]) * value;
    });
  }

  __device__ void Read(int64_t time) const {
    const int64_t group_size = shape_.y.heads / shape_.v.heads,
                  repeats = shape_.y.heads / shape_.q.heads;
    for (int64_t head = head_ * group_size; head < (head_ + 1) * group_size;
         ++head) {
      const float sum =
          Multiply(work_.q + shape_.q.Offset(sample_, head / repeats, time));
      if (threadIdx.x < kWarp && inside())
        work_.y[shape_.y.Offset(sample_, head, time) + column_] =
            cuda::Narrow<T>(work_.scale * sum);
    }
  }

  __device__ void Store(cuda::AnyFloats target, int64_t state) const {
    if (target.data == nullptr || !inside()) return;
    ForEachRow([&](int64_t row, float element) {
      target.Write(Offset(state, row), element);
    });
  }

  const Recurrence<T>& work_;
  const AttentionShape& shape_;
  int64_t sample_;
  int64_t head_;  // Of the values.
  int64_t column_;
  float* own_;
};

template <typename T>
__global__ void LinearAttentionKernel(
    const __grid_constant__ Recurrence<T> work) {
  StateColumns<T>(work).Run();
}

}  // namespace

template <typename T>
struct LinearAttentionCuda {
  struct Plan {
    AttentionShape shape;
    int64_t blocks;
    size_t shared_bytes;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<LinearAttentionOp>& call) const {
    constexpr int64_t kMostSharedRows = 256;
    const AttentionShape shape = LinearAttentionShape(call);
    const int64_t blocks =
        shape.v.batch * shape.v.heads * CeilDiv(shape.v.size, kWarp);
    if (shape.k.size <= kMostSharedRows)
      return Plan{shape, blocks, shape.k.size * kWarp * sizeof(float), 0};
    TENON_ASSIGN(const size_t bytes,
                 CheckedBytes(ElementType::kFloat32,
                              Shape{blocks, shape.k.size, kWarp}));
    return Plan{shape, blocks, 0, bytes};
  }

  Status Run(const Call<LinearAttentionOp>& call, const Plan& plan) const {
    const auto& in = call.in;
    const AttentionShape& shape = plan.shape;
    Recurrence<T> work = {
        .shape = shape,
        .q = in.query.data<T>(),
        .k = in.key.data<T>(),
        .v = in.value.data<T>(),
        .y = call.out.output.mutable_data<T>(),
        .scale = static_cast<float>(
            call.op.scale != 0 ? call.op.scale : DefaultScale(shape.k.size)),
        .past = cuda::AnyArray::Of(in.past_state),
        .present = cuda::AnyFloats::Of(&call.out.present_state),
        .trajectory = cuda::AnyFloats::Of(call.out.states),
        .spilled = plan.scratch_bytes > 0
                       ? reinterpret_cast<float*>(call.scratch)
                       : nullptr};
    if (in.decay != nullptr) {
      work.decay = in.decay->data<T>();
      work.decays = HeadLayout::Of(in.decay->shape(), shape.v.heads);
    }
    if (in.beta != nullptr) {
      const int64_t rates = in.beta->shape()[2];
      work.beta = in.beta->data<T>();
      work.betas = {shape.k.length * rates, rates == 1 ? 0 : 1, rates};
    }
    return cuda::Launch(call.stream, LinearAttentionKernel<T>,
                        {plan.blocks, cuda::kBlock, plan.shared_bytes}, work);
  }
};

}  // namespace tenon::ops
