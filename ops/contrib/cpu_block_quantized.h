// The CPU kernel of a MatMul with block-quantised weights. They are packed once
// if they are constant, and otherwise into scratch space in each run.

#ifndef TENON_OPS_CONTRIB_CPU_BLOCK_QUANTIZED_H_
#define TENON_OPS_CONTRIB_CPU_BLOCK_QUANTIZED_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/contrib/block_quantized_shapes.h"
#include "ops/core/constants_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/dense/block_quantized_weights.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// `Format::SourcesOf` lists the inputs, some perhaps null, that `Format::Pack`
// reads. `Format::Check`, if there is one, looks at their elements first.
template <typename O, typename Format>
class BlockQuantizedMatMulCpu {
 public:
  struct Plan {
    cpu::DensePlan dense;
    ScratchArray<std::byte> packed;
    ScratchArray<std::byte> rounded;
    uint64_t scratch_bytes;
  };

  Status Create(const Setup<O>& setup) {
    const O& op = setup.op;
    const SmallVector<const Fact*> facts = Format::SourcesOf(setup.in);
    const auto constants = ConstantsOf(facts);
    if (!constants) return Ok();
    TENON_TRY(Check(op, *constants));
    const cpu::BlockQuantizedWeights weights = WeightsOf(op, *constants);
    const auto fill = [&](std::byte* packed) {
      Format::Pack(op, weights, *constants, packed, setup.pool);
    };
    // The key also has the codes' size, and so their bits.
    const PackFormat format = {Format::kName, {op.block_size, op.k, op.n}};
    TENON_ASSIGN(packed_,
                 setup.Pack(facts, format, weights.packed_bytes(), fill));
    return Ok();
  }

  Result<Plan> Reshape(const Call<O>& call) const {
    const cpu::BlockQuantizedWeights weights =
        WeightsOf(call.op, Format::SourcesOf(call.in));
    const cpu::DenseInput input = InputOf(call);
    const cpu::DensePlan dense(input.rows, input.depth, /*gated_columns=*/0,
                               weights.Tiling(input), call.pool.threads());
    ScratchLayout scratch;
    scratch.AddBytes(dense.scratch_bytes());
    return Plan{dense, scratch.AddBytes(packed_ ? 0 : weights.packed_bytes()),
                scratch.AddBytes(weights.RoundedBytes(input)), scratch.bytes()};
  }

  Status Run(const Call<O>& call, const Plan& plan) const {
    const SmallVector<const Tensor*> sources = Format::SourcesOf(call.in);
    const cpu::BlockQuantizedWeights weights = WeightsOf(call.op, sources);
    std::byte* const packed =
        packed_ ? packed_.get() : plan.packed.In(call.scratch);
    if (!packed_) {
      TENON_TRY(Check(call.op, sources));
      Format::Pack(call.op, weights, sources, packed, call.pool);
    }
    cpu::DenseInput input = InputOf(call);
    weights.Round(input, plan.rounded.In(call.scratch), call.pool);
    cpu::DenseOutput output = {call.out.y.mutable_raw(), sizeof(float),
                               call.op.n};
    if constexpr (requires { call.in.bias; })
      output.epilogue.bias = DataOrNull<float>(call.in.bias);
    const auto multiply = [&](size_t /*output*/, const cpu::DenseTile& tile,
                              std::byte* scratch) {
      weights.Multiply(packed, input, tile, scratch);
    };
    plan.dense.Run({&output, 1}, multiply, call.scratch, call.pool);
    return Ok();
  }

 private:
  using Sources = std::span<const Tensor* const>;

  static Status Check(const O& op, Sources sources) {
    if constexpr (requires { &Format::Check; })
      return Format::Check(op, sources);
    return Ok();
  }

  cpu::BlockQuantizedWeights WeightsOf(const O& op, Sources sources) const {
    bool rounds_input = false;
    if constexpr (requires { op.accuracy_level; })
      rounds_input = op.accuracy_level == kInt8AccuracyLevel;
    return {config_, Format::CodesOf(op, sources), op.n, rounds_input};
  }

  static cpu::DenseInput InputOf(const Call<O>& call) {
    return {call.in.a.size() / call.op.k,
            call.op.k,
            {{call.in.a.raw(), call.op.k}}};
  }

  const cpu::GemmConfig& config_ = cpu::ChooseGemmConfig();
  Buffer packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_CPU_BLOCK_QUANTIZED_H_
