#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/cuda/finish.h"
#include "ops/cuda/product.h"
#include "ops/fused/cuda_integer_product.h"
#include "ops/fused/cuda_stacked_weights.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Passes make no other form for a GPU.
inline Status CheckGpuForm(const Setup<LinearOp>& setup) {
  const auto& in = setup.in;
  const bool suits = FormatOf(in.w.type.element) == WeightFormat::kFloats
                         ? in.x.type == in.w.type
                         : in.w2 == nullptr && !setup.op.transposed;
  if (suits && in.x_scale == nullptr && in.x_more.size() == 0) return Ok();
  return Unsupported("there is no cuda kernel for this form of Linear");
}

// Several branches of few rows take one GEMM, and a pass that parts its sums.
// With many rows, that pass costs more than the launches that it saves, so each
// branch has a GEMM. A gate needs the pass either way.
template <typename T>
class FloatLinearCuda {
 public:
  struct Plan {
    bool is_together = false;
    std::vector<cuda::MatrixProducts<T>> gemms;
    // Those of all branches if they are together, and otherwise a gate's
    // factors.
    ScratchArray<T> sums;
    ScratchArray<std::byte> gemm_scratch;
    size_t scratch_bytes = 0;
  };

  Status Create(const Setup<LinearOp>& setup) {
    TENON_TRY(CheckGpuForm(setup));
    return stacked_.Pack(setup);
  }

  Result<Plan> Reshape(const Call<LinearOp>& call) const {
    constexpr int64_t kMostSumsTogether = 1 << 20;
    const Shape x = AsRows(call.in.x.shape());
    Plan plan = {
        .is_together =
            !stacked_.empty() &&
            (call.op.gated || x[0] <= kMostSumsTogether / stacked_.columns())};
    size_t gemm_bytes = 0;
    const auto add_gemm = [&](int64_t columns, cuda::Fusion fusion) -> Status {
      const bool transposed = call.op.transposed || !stacked_.empty();
      const Shape w = transposed ? Shape{columns, x[1]} : Shape{x[1], columns};
      TENON_ASSIGN(
          plan.gemms.emplace_back(),
          cuda::MatrixProducts<T>::Create(
              MatrixProduct(x, false, w, transposed), call.stream, fusion));
      gemm_bytes = std::max(gemm_bytes, plan.gemms.back().scratch_bytes);
      return Ok();
    };
    int64_t held_columns = call.op.gated ? call.out.y.shape().back() : 0;
    if (plan.is_together) {
      held_columns = stacked_.columns();
      TENON_TRY(add_gemm(held_columns, {}));
    } else {
      for (const Layer& layer : Layers(call))
        TENON_TRY(add_gemm(layer.columns, layer.fusion));
    }
    ScratchLayout scratch;
    TENON_ASSIGN(plan.sums, scratch.Add<T>({x[0], held_columns}));
    plan.gemm_scratch = scratch.AddBytes(gemm_bytes);
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<LinearOp>& call, const Plan& plan) const {
    const SmallVector<Layer> layers = Layers(call);
    T* const sums = plan.sums.In(call.scratch);
    const auto multiply = [&](size_t i, T* output,
                              const Epilogue<T>& epilogue) {
      return plan.gemms[i].Run(call.in.x.data<T>(), layers[i].weights, output,
                               /*alpha=*/1, epilogue,
                               plan.gemm_scratch.In(call.scratch), call.stream);
    };
    SmallVector<cuda::Finishing<T>> parts;
    if (plan.is_together) {
      TENON_TRY(multiply(0, sums, {}));
      for (const T* first = sums; const Layer& layer : layers) {
        parts.push_back({first, stacked_.columns(), layer.epilogue,
                         layer.output, layer.columns});
        first += layer.columns;
      }
    } else {
      for (size_t i = 0; i < layers.size(); ++i) {
        if (layers[i].columns > 0)
          TENON_TRY(
              multiply(i, layers[i].output != nullptr ? layers[i].output : sums,
                       layers[i].epilogue));
      }
      if (!call.op.gated) return Ok();
      T* const y = layers[0].output;
      parts = {{y, layers[0].columns, {}, y, layers[0].columns}, {sums}};
    }
    if (call.op.gated) {
      parts[0].factors = parts[1].sums;
      parts[0].factor_bias = parts[1].epilogue.bias;
      parts.resize(1);
    }
    return cuda::FinishRows<T>(parts, AsRows(call.in.x.shape())[0],
                               call.stream);
  }

 private:
  struct Layer {
    const T* weights;
    T* output;  // Null for a gate's factors.
    int64_t columns;
    Epilogue<T> epilogue;
    cuda::Fusion fusion;
  };

  SmallVector<Layer> Layers(const Call<LinearOp>& call) const {
    SmallVector<Layer> layers;
    int64_t first = 0;
    for (const auto& branch : BranchesOf(call.in)) {
      if (branch.w == nullptr) break;
      Tensor* const y = OutputsOf(call.out)[layers.size()];
      const Tensor* const residual =
          layers.empty() ? call.in.residual : nullptr;
      const int64_t columns = ColumnsOf(call.op, branch.w->shape());
      const Activation activation =
          y != nullptr ? ActivationOf(call.op.activation) : Activation();
      layers.push_back({stacked_.empty() ? branch.w->template data<T>()
                                         : stacked_.From(first),
                        y != nullptr ? y->mutable_data<T>() : nullptr,
                        columns,
                        {DataOrNull<T>(branch.b), DataOrNull<T>(residual),
                         columns, activation},
                        {branch.b != nullptr, residual != nullptr,
                         cuda::IsRelu(activation)}});
      first += columns;
    }
    return layers;
  }

  StackedWeights<T> stacked_;
};

struct IntegerLinearCuda : CudaIntegerMatMul<LinearOp, ScaledLayerOperands> {
  Status Create(const Setup<LinearOp>& setup) {
    TENON_TRY(CheckGpuForm(setup));
    return CudaIntegerMatMul::Create(setup);
  }
};

template <typename W>
using LinearCuda = std::conditional_t<std::is_integral_v<W>, IntegerLinearCuda,
                                      FloatLinearCuda<W>>;

}  // namespace tenon::ops
