#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/chain.h"
#include "ops/cpu/elementwise/chain_limits.h"
#include "ops/fused/elementwise_chain_op.h"

namespace tenon::ops {

template <typename T>
class ElementwiseChainCpu {
 public:
  struct Plan {
    cpu::ChainTiling tiling;
    uint64_t scratch_bytes;
  };

  Status Create(const Setup<ElementwiseChainOp>& setup) {
    const ElementwiseChainOp& op = setup.op;
    const size_t inputs = setup.inputs.size(), count = op.steps.size();
    if (inputs > kMostChainInputs || count == 0 || count > kMostChainSteps) {
      return Invalid("a chain has at most ", kMostChainInputs,
                     " inputs, and 1 to ", kMostChainSteps, " steps");
    }
    if (op.operands.size() != 2 * count || op.parameters.size() != 2 * count)
      return Invalid("each step needs two operands and two parameters");
    std::vector<cpu::ChainStep> steps;
    for (size_t i = 0; i < count; ++i) {
      TENON_ASSIGN(const cpu::ChainStep step, StepOf(op, i));
      if (step.first >= inputs + i || step.second >= inputs + i)
        return Invalid("step ", i, " reads a value that does not exist yet");
      steps.push_back(step);
    }
    chain_ = cpu::Chain(inputs, steps);
    return Ok();
  }

  Result<Plan> Reshape(const Call<ElementwiseChainOp>& call) const {
    SmallVector<const Shape*> shapes;
    for (const Tensor& input : call.in.x) shapes.push_back(&input.shape());
    return Plan{cpu::ChainTiling(call.out.y.shape(), shapes),
                chain_.ScratchBytes(call.pool.threads())};
  }

  Status Run(const Call<ElementwiseChainOp>& call, const Plan& plan) const {
    const T* inputs[kMostChainInputs];
    for (size_t i = 0; i < call.in.x.size(); ++i)
      inputs[i] = call.in.x[i].data<T>();
    chain_.Run(plan.tiling, inputs, call.out.y.mutable_data<T>(), call.scratch,
               call.pool);
    return Ok();
  }

 private:
  static Result<cpu::ChainStep> StepOf(const ElementwiseChainOp& op, size_t i) {
    using Kind = cpu::ChainInstruction::Kind;
    static constexpr std::pair<std::string_view, Kind> kArithmetic[] = {
        {"Add", Kind::kAdd},      {"Sub", Kind::kSubtract},
        {"Mul", Kind::kMultiply}, {"Div", Kind::kDivide},
        {"Max", Kind::kMaximum},  {"Min", Kind::kMinimum},
        {"PRelu", Kind::kPRelu}};
    const std::string_view name = op.steps[i];
    const auto first = static_cast<size_t>(op.operands[2 * i]);
    const auto second = static_cast<size_t>(op.operands[2 * i + 1]);
    for (const auto& [known, kind] : kArithmetic) {
      if (name == known) return cpu::ChainStep{{}, kind, first, second};
    }
    const float alpha = op.parameters[2 * i], beta = op.parameters[2 * i + 1];
    if (name == "Relu")
      return cpu::ChainStep{ActivationOf({.min = 0}), {}, first, first};
    if (name == "Clip")
      return cpu::ChainStep{Activation::Clamp(alpha, beta), {}, first, first};
    const ActivationDef* const function = name == "f"   ? op.f
                                          : name == "g" ? op.g
                                          : name == "h" ? op.h
                                          : name == "k" ? op.k
                                                        : nullptr;
    if (function == nullptr)
      return Invalid("step ", i, " names the unknown operation ", name);
    return cpu::ChainStep{
        ActivationOf({.function = function, .alpha = alpha, .beta = beta}),
        {},
        first,
        first};
  }

  cpu::Chain chain_;
};

}  // namespace tenon::ops
