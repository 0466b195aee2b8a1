#include "frontend/passes/fold_cost.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace tenon::passes {
namespace {

// Parts of the names of operators whose time is not linear in their operands.
constexpr std::string_view kProducts[] = {"Det", "Gemm", "MatMul"};
constexpr std::string_view kQuadratic[] = {
    "Attention", "ChannelLast", "Einsum", "GRU", "LRN",   "LSTM", "NonMax",
    "Regex",     "RNN",         "Roi",    "SVM", "TfIdf", "Tree"};

}  // namespace

int64_t StoredBytes(const Tensor& tensor) {
  size_t bytes = tensor.bytes();
  if (tensor.type() == ElementType::kString) {
    for (const std::string_view text : tensor.values<std::string_view>())
      bytes += text.size();
  }
  return static_cast<int64_t>(bytes);
}

double FoldingWork(const ir::Node& node, int64_t bytes) {
  const OpDef& def = node.op.def();
  const auto is_in_name = [&](std::string_view part) {
    return def.name.find(part) != def.name.npos;
  };
  const double words = static_cast<double>(bytes) / 4;
  if (std::ranges::any_of(kQuadratic, is_in_name)) return words * words;
  if (std::ranges::any_of(kProducts, is_in_name) ||
      (def.domain == "tenon" && def.name.ends_with("Linear")))
    return words * std::sqrt(words) / 8;
  return words;
}

}  // namespace tenon::passes
