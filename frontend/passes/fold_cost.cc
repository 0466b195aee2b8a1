#include "frontend/passes/fold_cost.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::passes {
namespace {

// Nothing unless the operator states it, and all shapes are known.
std::optional<double> StatedWork(const ir::Graph& graph, const ir::Node& node) {
  if (node.op.traits().work == nullptr) return std::nullopt;
  ValueIds ids = node.inputs;
  ids.append(node.outputs);
  std::vector<Value> values(ids.size());
  std::vector<const Value*> operands(ids.size());
  for (size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] == kNoValue) continue;
    const Fact& fact = graph.fact(ids[i]);
    const std::optional<Shape> shape =
        fact.shape ? ToNumbers(fact.dims()) : std::nullopt;
    if (!shape) return std::nullopt;
    values[i] = fact.constant
                    ? *fact.constant
                    : Tensor::Borrow(fact.type.element, *shape, nullptr);
    operands[i] = &values[i];
  }
  const std::span all(operands);
  const double work = node.op.traits().work(node.op.fields().get(),
                                            all.first(node.inputs.size()),
                                            all.last(node.outputs.size()));
  return std::isfinite(work) ? std::optional(work) : std::nullopt;
}

}  // namespace

int64_t StoredBytes(const Tensor& tensor) {
  size_t bytes = tensor.bytes();
  if (tensor.type() == ElementType::kString) {
    for (const std::string_view text : tensor.values<std::string_view>())
      bytes += text.size();
  }
  return static_cast<int64_t>(bytes);
}

double FoldingWork(const ir::Graph& graph, const ir::Node& node,
                   int64_t bytes) {
  const double words = static_cast<double>(bytes) / 4;
  // A multiply-add counts as one.
  if (const std::optional<double> work = StatedWork(graph, node))
    return std::max(words, *work / 2);
  const Traits& traits = node.op.traits();
  return traits.quadratic || traits.work != nullptr ? words * words : words;
}

}  // namespace tenon::passes
