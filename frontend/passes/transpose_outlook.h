// Where in a graph a Transpose can travel, and what it would meet there.

#ifndef TENON_FRONTEND_PASSES_TRANSPOSE_OUTLOOK_H_
#define TENON_FRONTEND_PASSES_TRANSPOSE_OUTLOOK_H_

#include <cstdint>
#include <map>
#include <optional>

#include "frontend/passes/pass.h"

namespace tenon::passes {

// Whether a Transpose of its input may move past it. Views are a case apart.
bool LetsTransposesPass(const Op& op);

// Whether a Transpose lies shortly above the value, with only such operators
// and views between. An expanded convolution or pool ends in one.
bool FollowsTranspose(const ir::Graph& graph, ValueId value);

// What would become of a Transpose that followed a node.
struct Outlook {
  // From the worst to the best.
  enum class Fate : uint8_t {
    kStops,
    // A MatMul takes it in as strides, without a copy.
    kJoinsMatMul,
    // It merges with another Transpose, or shrinks in a reduction.
    kMerges,
  };

  // The worst over all the ways that lead on.
  Fate fate = Fate::kMerges;
  // Whether any of them leads to a Transpose without passing a view.
  bool may_meet_transpose = false;
  // The order of the axes in memory under which a later Transpose vanishes.
  std::optional<Shape> order;
};

// For each of the present nodes.
std::map<ir::NodeId, Outlook> FindOutlooks(const ir::Graph& graph);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_TRANSPOSE_OUTLOOK_H_
