#include "frontend/passes/fold_cache.h"

#include <utility>

namespace tenon::passes {
namespace {

// Room for a scale for each of a wide layer's channels.
constexpr size_t kMostSmallBytes = size_t{16} << 10;
// Past this many ways to fold one weight, the search would take too long.
constexpr size_t kMostEntries = 16;

bool IsSmall(const Tensor& tensor) { return tensor.bytes() <= kMostSmallBytes; }

// Null if no input is more than a few numbers, whose copies are merged anyway.
const std::byte* FirstWeight(const ir::Graph& graph, const ir::Node& node) {
  constexpr size_t kFewNumbers = 64;
  for (const ValueId input : node.inputs) {
    if (input != kNoValue && graph.fact(input).constant->bytes() > kFewNumbers)
      return graph.fact(input).constant->raw();
  }
  return nullptr;
}

std::vector<bool> PresentOperands(const ir::Node& node) {
  std::vector<bool> present;
  for (const ValueIds* operands : {&node.inputs, &node.outputs}) {
    for (const ValueId operand : *operands)
      present.push_back(operand != kNoValue);
  }
  return present;
}

}  // namespace

FoldCache::WeakTensor::WeakTensor(const Tensor& tensor)
    : tensor_(tensor), owner_(tensor.owner()) {
  if (!IsSmall(tensor)) tensor_.Bind(tensor.raw());
}

std::optional<Tensor> FoldCache::WeakTensor::Lock() const {
  Tensor tensor = tensor_;
  tensor.Bind(tensor_.raw(), owner_.lock());
  if (tensor.owner() == nullptr) return std::nullopt;
  return tensor;
}

bool FoldCache::WeakTensor::Is(const Tensor& tensor) const {
  if (owner_.expired()) return false;
  if (IsSmall(tensor_)) return tensor_ == tensor;
  return tensor_.raw() == tensor.raw() && tensor_.type() == tensor.type() &&
         tensor_.shape() == tensor.shape();
}

bool FoldCache::Entry::IsFor(const ir::Graph& graph,
                             const ir::Node& node) const {
  if (&op.def() != &node.op.def() || present != PresentOperands(node))
    return false;
  size_t next = 0;
  for (const ValueId input : node.inputs) {
    if (input == kNoValue) continue;
    if (next == inputs.size() ||
        !inputs[next++].Is(*graph.fact(input).constant))
      return false;
  }
  return next == inputs.size() &&
         op.attributes().entries() == node.op.attributes().entries();
}

std::optional<std::vector<Value>> FoldCache::Find(const ir::Graph& graph,
                                                  const ir::Node& node) const {
  auto [entry, end] = entries_.equal_range(FirstWeight(graph, node));
  for (; entry != end; ++entry) {
    if (!entry->second.IsFor(graph, node)) continue;
    std::vector<Value> results;
    for (const WeakTensor& result : entry->second.results) {
      if (std::optional<Tensor> tensor = result.Lock())
        results.emplace_back(*std::move(tensor));
    }
    if (results.size() == entry->second.results.size()) return results;
  }
  return std::nullopt;
}

void FoldCache::Add(const ir::Graph& graph, const ir::Node& node,
                    std::span<const Value> results) {
  const std::byte* const weight = FirstWeight(graph, node);
  if (weight == nullptr) return;
  if (entries_.count(weight) == kMostEntries)
    entries_.erase(entries_.lower_bound(weight));
  Entry entry = {node.op, PresentOperands(node)};
  for (const ValueId input : node.inputs) {
    if (input != kNoValue)
      entry.inputs.emplace_back(*graph.fact(input).constant);
  }
  for (const Value& result : results)
    entry.results.emplace_back(result.tensor());
  entries_.emplace(weight, std::move(entry));
}

}  // namespace tenon::passes
