#include "tools/cli/step_timer.h"

#include <algorithm>
#include <string_view>

#include "ops/core/linked_ops.h"
#include "ops/fused/permuted_attention_op.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "runtime/base/text.h"

namespace tenon::cli {
namespace {

std::string OperatorOf(const Blueprint::Step& step) {
  for (const OpEntry& entry : LinkedOps().entries()) {
    if (entry.def->behavior == step.kernel->behavior) return StrCat(*entry.def);
  }
  return "copy";
}

// The multiplications behind each element of the first output.
int64_t Depth(std::string_view op, const Blueprint::Step& step,
              Operands<const Value> inputs, const Tensor& output) {
  const auto shape = [&](size_t input) -> const Shape& {
    return inputs[input]->tensor().shape();
  };
  if (op == "tenon.PermutedMatMul")
    return shape(0)[static_cast<const ops::PermutedMatMulOp*>(step.op.get())
                        ->perm_a.back()];
  if (op == "tenon.GatedLinear") return 2 * shape(0).back();
  if (op == "tenon.JoinedLinear")
    return Product(shape(0)) / output.shape().back();
  if (op == "tenon.ForkedLinear") {
    int64_t weights = 0;
    for (size_t i = 1;
         i < std::min<size_t>(inputs.size(), 4) && inputs[i] != nullptr; ++i)
      weights += Product(shape(i));
    return weights / output.shape().back();
  }
  if ((op.starts_with("tenon.") && op.ends_with("Linear")) ||
      op.find("MatMul") != op.npos)
    return shape(0).back();
  if (op == "tenon.PermutedAttention") {
    const auto& order =
        static_cast<const ops::PermutedAttentionOp*>(step.op.get())->perm_v;
    const int64_t size = std::max<int64_t>(shape(2).back(), 1);
    return shape(2)[order[order.size() - 2]] * (shape(0).back() + size) / size;
  }
  if (op == "Gemm") return Product(shape(1)) / output.shape().back();
  if (op == "tenon.ChannelLastConv" || op == "tenon.ChannelLastConvInteger" ||
      op == "tenon.ChannelLastScaledConv" ||
      op == "tenon.ChannelLastDeformConv")
    return Product(shape(1).slice(1));
  if (op == "tenon.ChannelLastQLinearConv") return Product(shape(3).slice(1));
  return 0;
}

// Each pixel of the input meets W_before, and each of the output W and W_after.
double BottleneckProducts(Operands<const Value> inputs, const Tensor& output) {
  const auto size = [&](size_t input) {
    return input < inputs.size() && inputs[input] != nullptr
               ? inputs[input]->tensor().size()
               : 0;
  };
  const auto pixels = [](const Tensor& images) {
    return static_cast<double>(Product(images.shape().slice(0, 3)));
  };
  return pixels(inputs[0]->tensor()) * size(3) +
         pixels(output) * (size(1) + size(5));
}

double Products(std::string_view op, const Blueprint::Step& step,
                Operands<const Value> inputs, const Tensor& output) {
  if (op == "tenon.ChannelLastBottleneck")
    return BottleneckProducts(inputs, output);
  // Each element of the input meets the filters of its channel.
  if (op == "tenon.ChannelLastConvTranspose")
    return static_cast<double>(inputs[0]->tensor().size()) *
           Product(inputs[1]->tensor().shape().slice(1));
  return static_cast<double>(output.size()) * Depth(op, step, inputs, output);
}

template <typename Values>
std::string Listed(const Values& values) {
  std::vector<std::string> texts;
  for (const Value* value : values) {
    if (value != nullptr) texts.push_back(StrCat(*value));
  }
  return StrJoin(texts, ", ");
}

}  // namespace

void StepTimer::StartRun(bool is_last) {
  is_last_ = is_last;
  run_start_ = std::chrono::steady_clock::now();
}

double StepTimer::MillisecondsIntoRun() const {
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now() - run_start_)
      .count();
}

void StepTimer::BeforeStep() {
  paths_.Take();
  open_.push_back({MillisecondsIntoRun()});
}

void StepTimer::AfterStep(const Blueprint::Step& step,
                          Operands<const Value> inputs,
                          Operands<Value> outputs) {
  const auto [start_ms, inner_ms] = open_.back();
  const double ms = MillisecondsIntoRun() - start_ms;
  open_.pop_back();
  if (!open_.empty()) open_.back().inner_ms += ms;

  const auto [position, is_new] = positions_.try_emplace(&step, nodes_.size());
  if (is_new)
    nodes_.push_back(
        {.op = OperatorOf(step), .node = step.label, .step = &step});
  Cost& cost = nodes_[position->second];
  ++cost.calls;
  cost.ms += ms - inner_ms;
  if (!outputs.empty() && outputs[0] != nullptr &&
      outputs[0]->tensor().size() > 0) {
    cost.operations +=
        2 * Products(cost.op, step, inputs, outputs[0]->tensor());
  }
  cost.path = paths_.Take();
  if (!is_last_) return;
  cost.shapes = StrCat(Listed(inputs), " -> ", Listed(outputs));
  spans_.push_back({position->second, start_ms, ms});
}

}  // namespace tenon::cli
