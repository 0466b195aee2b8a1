#include <cstddef>
#include <cstdint>

#include "ops/contrib/cpu_experts.h"
#include "ops/contrib/expert_layers.h"
#include "ops/contrib/moe_op.h"
#include "ops/cpu/dense/float_weights.h"

namespace tenon::ops {

template <typename W>
struct FloatExperts {
  static constexpr bool kRounds = false;

  static PackFormat Packing(const MoEOp& /*op*/,
                            const ExpertLayer<Tensor>& /*layer*/) {
    return {"expert panels"};
  }

  cpu::FloatWeights<W> Weights(const MoEOp& /*op*/,
                               const ExpertLayer<Tensor>& layer) const {
    const Shape& shape = layer.weights->shape();
    return {config, shape[2], shape[1]};
  }

  void Pack(const MoEOp& op, const ExpertLayer<Tensor>& layer, int64_t expert,
            std::byte* packed, ThreadPool& pool) const {
    const Shape& shape = layer.weights->shape();
    Weights(op, layer).Pack(
        layer.weights->data<W>() + expert * shape[1] * shape[2],
        /*transposed=*/true, packed, pool);
  }

  const cpu::GemmConfig& config = cpu::ChooseGemmConfig();
};

template <typename W>
using MoECpu = ExpertsCpu<MoEOp, FloatExperts<W>>;

}  // namespace tenon::ops
