#include <cstddef>
#include <cstdint>

#include "ops/contrib/block_quantized_shapes.h"
#include "ops/contrib/cpu_experts.h"
#include "ops/contrib/expert_layers.h"
#include "ops/contrib/qmoe_op.h"
#include "ops/cpu/convert/half.h"
#include "ops/cpu/dense/block_quantized_weights.h"

namespace tenon::ops {

struct BlockQuantizedExperts {
  using Block = cpu::BlockQuantizedWeights::Block;
  static constexpr bool kRounds = true;

  void Inspect(const ExpertLayer<Tensor>& layer) {
    scale_type = cpu::NarrowestExactType({layer.scales->values<float>()});
  }

  static PackFormat Packing(const QMoEOp& op,
                            const ExpertLayer<Tensor>& layer) {
    return {"expert blocks", {layer.bits, BlockLength(op, layer)}};
  }

  cpu::BlockQuantizedWeights Weights(const QMoEOp& op,
                                     const ExpertLayer<Tensor>& layer) const {
    return {config,
            {.bits = static_cast<int>(layer.bits),
             .depth = DepthOf(layer),
             .block_length = BlockLength(op, layer),
             .scale_type = scale_type,
             .zero_points = cpu::KindOf(layer.zero_points)},
            layer.weights->shape()[1],
            op.accuracy_level == kInt8AccuracyLevel && op.block_size > 0};
  }

  void Pack(const QMoEOp& op, const ExpertLayer<Tensor>& layer, int64_t expert,
            std::byte* packed, ThreadPool& pool) const {
    const int64_t columns = layer.weights->shape()[1], depth = DepthOf(layer);
    const int64_t count = CeilDiv(depth, BlockLength(op, layer));
    const auto read = [&](int64_t column, uint8_t* codes, Block* blocks) {
      const int64_t row = expert * columns + column;
      const CodeRow weights(*layer.weights, row, layer.bits);
      for (int64_t k = 0; k < depth; ++k) codes[k] = weights[k];
      for (int64_t i = 0; i < count; ++i)
        blocks[i] = {layer.scales->data<float>()[row * count + i],
                     ZeroOf(layer, expert, column, i)};
    };
    Weights(op, layer).Pack(read, packed, pool);
  }

  // The codes along a tensor's last axis.
  struct CodeRow {
    CodeRow(const Tensor& tensor, int64_t row, int64_t bits)
        : bytes(tensor.data<uint8_t>() + row * tensor.shape().back()),
          bits(bits) {}

    uint8_t operator[](uint64_t index) const {
      return bytes[index * bits / 8] >> index * bits % 8 & ((1 << bits) - 1);
    }

    const uint8_t* bytes;
    uint64_t bits;
  };

  static int64_t DepthOf(const ExpertLayer<Tensor>& layer) {
    return layer.weights->shape()[2] * layer.weights_per_element();
  }

  static int64_t BlockLength(const QMoEOp& op,
                             const ExpertLayer<Tensor>& layer) {
    const bool has_blocks =
        layer.scales->rank() == 3 && layer.scales->shape()[2] > 1;
    return has_blocks ? op.block_size : RoundUp(DepthOf(layer), 16);
  }

  static float ZeroOf(const ExpertLayer<Tensor>& layer, int64_t expert,
                      int64_t column, int64_t block) {
    const Tensor* const zeros = layer.zero_points;
    if (zeros == nullptr) return static_cast<float>(1 << (layer.bits - 1));
    if (zeros->rank() == 2) return CodeRow(*zeros, expert, layer.bits)[column];
    const int64_t row = expert * zeros->shape()[1] + column;
    return CodeRow(*zeros, row, layer.bits)[block];
  }

  const cpu::GemmConfig& config = cpu::ChooseGemmConfig();
  ElementType scale_type = ElementType::kFloat32;
};

template <typename T>
using QMoECpu = ExpertsCpu<QMoEOp, BlockQuantizedExperts>;

}  // namespace tenon::ops
