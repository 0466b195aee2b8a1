#include "ops/training/optimizer.h"

#include <optional>
#include <vector>

#include "ops/core/one_element.h"
#include "ops/core/relations.h"

namespace tenon::ops {
namespace {

// Nothing unless both ranks are known.
Result<std::optional<Dims>> Together(const std::optional<Dims>& a,
                                     const std::optional<Dims>& b) {
  if (!a || !b) return std::nullopt;
  TENON_ASSIGN(Dims shape, BroadcastShapes(*a, *b));
  return shape;
}

}  // namespace

Status InferOptimizer(const Inference& node, size_t kinds_of_state) {
  TENON_TRY(CheckOneElement("R", node.inputs[0]));
  TENON_TRY(CheckOneElement("T", node.inputs[1]));
  const Operands<const Fact> inputs = node.inputs.subspan(2);
  const size_t count = inputs.size() / (kinds_of_state + 2);
  if (inputs.size() != count * (kinds_of_state + 2) ||
      node.outputs.size() != count * (kinds_of_state + 1)) {
    return Invalid("each tensor needs ", kinds_of_state + 2, " inputs and ",
                   kinds_of_state + 1, " outputs, but there are ",
                   inputs.size(), " inputs after T and ", node.outputs.size(),
                   " outputs");
  }
  for (size_t i = 0; i < count; ++i) {
    TENON_ASSIGN(const std::optional<Dims> gradient,
                 Together(inputs[i]->shape, inputs[count + i]->shape));
    Fact& tensor = *node.outputs[i];
    tensor = {inputs[i]->type, gradient};
    for (size_t at = count + i; at < node.outputs.size(); at += count) {
      const Fact& old_state = *inputs[count + at];
      Fact& state = *node.outputs[at];
      state.type = old_state.type;
      TENON_ASSIGN(state.shape, Together(gradient, old_state.shape));
      TENON_ASSIGN(tensor.shape, Together(tensor.shape, state.shape));
    }
  }
  return Ok();
}

ValueIds UpdateEach(Variadic<const ValueId, const ValueId> inputs,
                    size_t kinds_of_state, double norm_coefficient,
                    Rewriter& rewriter, Update update) {
  const size_t count = inputs.size() / (kinds_of_state + 2);
  ValueIds outputs(inputs.size() - count, kNoValue);
  for (size_t i = 0; i < count; ++i) {
    const auto input = [&](size_t kind) {
      return Term(rewriter, inputs[kind * count + i]);
    };
    Term tensor = input(0);
    std::vector<Term> states;
    states.reserve(kinds_of_state);
    for (size_t kind = 0; kind < kinds_of_state; ++kind) {
      states.push_back(input(2 + kind));
    }
    update(tensor, norm_coefficient * tensor + input(1), states);
    outputs[i] = tensor.Like(input(0)).id();
    for (size_t kind = 0; kind < kinds_of_state; ++kind) {
      outputs[(1 + kind) * count + i] = states[kind].Like(input(2 + kind)).id();
    }
  }
  return outputs;
}

}  // namespace tenon::ops
