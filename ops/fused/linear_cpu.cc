#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/dense/dense_input.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/fused/cpu_weight_formats.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Constant weights are packed once, and others into scratch space in each run.
template <typename Format>
class LinearKernel {
 public:
  struct Plan {
    cpu::DensePlan dense;
    ScratchArray<std::byte> packed[kMostBranches];
    ScratchArray<std::byte> rounded;
    uint64_t scratch_bytes;
  };

  [[gnu::cold]] Status Create(const Setup<LinearOp>& setup) {
    const auto branches = BranchesOf(setup.in);
    for (size_t i = 0; i < kMostBranches && branches[i].w != nullptr; ++i) {
      TENON_ASSIGN(packed_[i], PackIfConstant(format_, setup, branches[i]));
    }
    return Ok();
  }

  [[gnu::cold]] Result<Plan> Reshape(const Call<LinearOp>& call) const {
    const auto branches = BranchesOf(call.in);
    const TensorBranch* widest = branches.data();
    uint64_t packed_bytes[kMostBranches] = {};
    for (size_t i = 0; i < kMostBranches && branches[i].w != nullptr; ++i) {
      if (ColumnsOf(call.op, branches[i].w->shape()) >
          ColumnsOf(call.op, widest->w->shape()))
        widest = &branches[i];
      if (!packed_[i])
        packed_bytes[i] = format_.Weights(call.op, branches[i]).packed_bytes();
    }
    const cpu::DenseInput input = InputOf(call);
    const auto weights = format_.Weights(call.op, *widest);
    Plan plan = {{input.rows, input.depth,
                  call.op.gated ? call.out.y.shape().back() : 0,
                  weights.Tiling(input), call.pool.threads()}};
    ScratchLayout scratch;
    scratch.AddBytes(plan.dense.scratch_bytes());
    for (size_t i = 0; i < kMostBranches; ++i)
      plan.packed[i] = scratch.AddBytes(packed_bytes[i]);
    if constexpr (kRounds)
      plan.rounded = scratch.AddBytes(weights.RoundedBytes(input));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  [[gnu::cold]] Status Run(const Call<LinearOp>& call, const Plan& plan) const {
    const auto branches = BranchesOf(call.in);
    cpu::DenseInput input = InputOf(call);
    if constexpr (kRounds) {
      format_.Weights(call.op, branches[0])
          .Round(input, plan.rounded.In(call.scratch), call.pool);
    }
    const std::byte* packed[kMostBranches];
    cpu::DenseOutput outputs[kMostBranches];
    size_t count = 0;
    for (; count < kMostBranches && branches[count].w != nullptr; ++count) {
      outputs[count] = OutputOf(call, branches[count], count);
      packed[count] = packed_[count].get();
      if (packed[count] != nullptr) continue;
      std::byte* const fresh = plan.packed[count].In(call.scratch);
      format_.Pack(call.op, branches[count], fresh, call.pool);
      packed[count] = fresh;
    }
    const auto multiply = [&](size_t i, const cpu::DenseTile& tile,
                              std::byte* scratch) {
      const auto weights = format_.Weights(call.op, branches[i]);
      if constexpr (std::is_same_v<Format, IntegerFormat>) {
        weights.Multiply(packed[i], Format::QuantizationOf(call, branches[i]),
                         input, tile, scratch);
      } else {
        weights.Multiply(packed[i], input, tile, scratch);
      }
    };
    plan.dense.Run({outputs, count}, multiply, call.scratch, call.pool);
    return Ok();
  }

 private:
  static constexpr bool kRounds = std::is_same_v<Format, BlockQuantizedFormat>;

  static cpu::DenseInput InputOf(const Call<LinearOp>& call) {
    const Shape& x = call.in.x.shape();
    cpu::DenseInput input = {Product(x.slice(0, x.size() - 1))};
    for (size_t i = 0; i <= call.in.x_more.size(); ++i) {
      const Tensor& piece = i == 0 ? call.in.x : call.in.x_more[i - 1];
      input.pieces.push_back({piece.raw(), piece.shape().back()});
      input.depth += piece.shape().back();
    }
    // That of bytes is a part of their quantisation.
    if (call.in.x_scale != nullptr && IsFloat(call.in.x.type())) {
      input.rows_per_scale = x.size() > 1 ? input.rows / x[0] : 1;
      input.scales = call.in.x_scale->data<float>();
    }
    return input;
  }

  static cpu::DenseOutput OutputOf(const Call<LinearOp>& call,
                                   const TensorBranch& branch, size_t index) {
    const int64_t columns = ColumnsOf(call.op, branch.w->shape());
    cpu::DenseOutput output = {
        .columns = columns,
        .epilogue = {DataOrNull<float>(branch.b),
                     DataOrNull<float>(index == 0 ? call.in.residual : nullptr),
                     columns}};
    if (Tensor* const y = OutputsOf(call.out)[index]) {
      output.data = y->mutable_raw();
      output.element_size = SizeOf(y->type());
      output.epilogue.activation = ActivationOf(call.op.activation);
    }
    return output;
  }

  Format format_;
  Buffer packed_[kMostBranches];
};

template <typename W>
using LinearCpu = LinearKernel<CpuFormat<W>>;

}  // namespace tenon::ops
