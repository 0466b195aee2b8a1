// What a graph is being prepared for.

#ifndef TENON_FRONTEND_IR_TARGET_H_
#define TENON_FRONTEND_IR_TARGET_H_

#include <set>
#include <string_view>

#include "frontend/ir/graph.h"
#include "ops/core/op_table.h"

namespace tenon::ir {

inline constexpr std::string_view kHostBackend = "cpu";

struct Target {
  Target OnHost() const { return {table, kHostBackend, found}; }

  // The element type that picks the node's kernel.
  ElementType KernelType(const Graph& graph, const Node& node) const;

  // Null if there is none.
  const KernelDef* Kernel(const OpDef& def, ElementType type) const;

  // Whether the node has a kernel, or will once its floats are widened.
  bool CanRun(const Graph& graph, const Node& node) const;

  // This, or the host's if the node has no kernel here and may fall back.
  Target For(const Graph& graph, const Node& node) const;

  OpTable table;
  std::string_view backend = kHostBackend;
  // If set, it collects each kernel that was looked for and found. A table of
  // only those gives the same answers, and so the same program.
  std::set<const KernelDef*>* found = nullptr;
  bool falls_back = false;
};

// Such a value stays on the host, at whose memory its elements point.
inline bool HoldsStrings(const Fact& fact) {
  return fact.type.element == ElementType::kString ||
         fact.type.map_key == ElementType::kString;
}

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_TARGET_H_
