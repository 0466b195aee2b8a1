#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/half.h"
#include "ops/norm/cpu_row_normalizer.h"
#include "ops/norm/layer_normalization_op.h"

namespace tenon::ops {
namespace {

// An optional output with a value for each row. One of bfloat16 is computed in
// `spare` and then narrowed.
struct Statistic {
  float* Target() const {
    if (output == nullptr) return nullptr;
    return IsNarrow() ? spare : output->mutable_data<float>();
  }

  void Finish() const {
    if (output == nullptr || !IsNarrow()) return;
    cpu::Narrow(spare, output->mutable_data<BFloat16>(), output->size());
  }

  bool IsNarrow() const { return output->type() == ElementType::kBFloat16; }

  Tensor* output;
  float* spare;
};

}  // namespace

template <typename T>
struct LayerNormalizationCpu {
  struct Plan {
    RowNormalizer normalizer;
    int64_t spare_count;  // For each statistic.
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<LayerNormalizationOp>& call) const {
    const RowNormalizer normalizer(call.in.x.shape(), call.op.axis,
                                   call.in.scale, call.in.b);
    const int64_t spare_count =
        call.op.stash_type == ElementType::kBFloat16 ? normalizer.rows() : 0;
    return Plan{normalizer, spare_count, ArrayBytes<float>(2 * spare_count)};
  }

  Status Run(const Call<LayerNormalizationOp>& call, const Plan& plan) const {
    auto* spare = reinterpret_cast<float*>(call.scratch);
    const Statistic mean = {call.out.mean, spare};
    const Statistic inverse_deviation = {call.out.inv_std_dev,
                                         spare + plan.spare_count};
    plan.normalizer.Run(
        cpu::LayerNormArguments<T>{
            .epsilon = call.op.epsilon,
            .input = call.in.x.data<T>(),
            .output = call.out.y.mutable_data<T>(),
            .scale = call.in.scale.data<T>(),
            .bias = DataOrNull<T>(call.in.b),
            .mean = mean.Target(),
            .inverse_deviation = inverse_deviation.Target(),
        },
        call.pool);
    mean.Finish();
    inverse_deviation.Finish();
    return Ok();
  }
};

}  // namespace tenon::ops
