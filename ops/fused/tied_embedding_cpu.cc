#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/fused/cpu_weight_formats.h"
#include "ops/fused/tied_embedding_op.h"

namespace tenon::ops {

// Constant weights are packed once, and others into scratch space in each run.
template <typename Format>
class TiedEmbeddingKernel {
 public:
  using Plan = ScratchPlan;

  Status Create(const Setup<TiedEmbeddingOp>& setup) {
    TENON_ASSIGN(packed_, PackIfConstant(format_, setup, BranchOf(setup.in)));
    return Ok();
  }

  Result<Plan> Reshape(const Call<TiedEmbeddingOp>& call) const {
    const auto weights = format_.Weights(call.op, BranchOf(call.in));
    return Plan{packed_ ? 0 : weights.packed_bytes()};
  }

  Status Run(const Call<TiedEmbeddingOp>& call, const Plan& /*plan*/) const {
    const TensorBranch branch = BranchOf(call.in);
    const auto weights = format_.Weights(call.op, branch);
    const Tensor& indices = call.in.indices;
    const int64_t depth = call.out.y.shape().back(), count = weights.columns;
    const auto index_at = [&](int64_t i) -> int64_t {
      return indices.type() == ElementType::kInt64 ? indices.data<int64_t>()[i]
                                                   : indices.data<int32_t>()[i];
    };
    const auto exists = [&](int64_t index) {
      return -count <= index && index < count;
    };
    for (int64_t i = 0; !call.op.bits && i < indices.size(); ++i) {
      if (!exists(index_at(i)))
        return Invalid("index ", index_at(i), " is out of range for axis 0 of ",
                       Shape{count, depth});
    }
    if (!packed_) format_.Pack(call.op, branch, call.scratch, call.pool);
    const std::byte* const packed = packed_ ? packed_.get() : call.scratch;
    const auto look_up = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        float* const y = call.out.y.mutable_data<float>() + i * depth;
        if (const int64_t index = index_at(i); exists(index)) {
          weights.ReadColumn(packed, index < 0 ? index + count : index, y);
        } else {
          std::fill_n(y, depth, 0);
        }
      }
    };
    call.pool.ForEachRange(indices.size(), GrainFor(8 * depth), look_up);
    return Ok();
  }

 private:
  template <typename Inputs>
  static auto BranchOf(const Inputs& in) {
    return LinearBranch<std::remove_reference_t<decltype(in.w)>>{
        .w = &in.w, .w_scale = in.w_scale, .w_zero_point = in.w_zero_point};
  }

  Format format_;
  Buffer packed_;
};

template <typename W>
using TiedEmbeddingCpu = TiedEmbeddingKernel<CpuFormat<W>>;

}  // namespace tenon::ops
