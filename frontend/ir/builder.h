// Adds nodes to a graph, inferring each as it goes. Upgrades, expansions and
// passes all build through this.

#ifndef TENON_FRONTEND_IR_BUILDER_H_
#define TENON_FRONTEND_IR_BUILDER_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

#include "frontend/ir/graph.h"
#include "ops/core/rewriter.h"
#include "runtime/base/status.h"

namespace tenon::ir {

class Builder final : public Rewriter {
 public:
  // Makes a body once its node's relation has said what its inputs are.
  using BodyLoader =
      std::function<Result<Subgraph>(Body, std::span<const Fact>)>;

  // Builds at the end of the graph.
  Builder(Graph& graph, Origin origin);
  // Builds just before a node, to take its place.
  Builder(Graph& graph, NodeId replaced);

  void set_origin(const Origin& origin) { origin_ = origin; }

  // Builds just before another node from here on, and replaces that one.
  void MoveTo(NodeId replaced) { replaced_ = replaced; }

  // The bodies for the next op that has graph attributes.
  void OfferBodies(size_t count, BodyLoader load);

  const Fact& fact(ValueId value) const override;
  ValueId Constant(const Tensor& tensor) override;
  using Rewriter::Emit;
  ValueIds Emit(const Op& op, const ValueIds& inputs,
                const SmallVector<bool>& wanted) override;
  ValueIds Finish(Draft draft) override;

  // Takes a node of any version to the newest form and emits it.
  ValueIds Upgrade(Draft draft);

  // Emits `op` with the same outputs wanted as the replaced node has.
  ValueIds EmitInstead(const Op& op, const ValueIds& inputs);

  // Moves the uses of the replaced node's outputs to `results` and erases it,
  // with all that only it used. Returns status() if that is an error.
  Status Replace(const ValueIds& results);

  // The first error, with the origin's name.
  Status status() const { return status_.At(origin_); }

 private:
  Status AddNode(Node& node);
  // Records an error and returns stand-ins for `count` outputs.
  ValueIds Fail(Status error, size_t count);

  Graph& graph_;
  Origin origin_;
  std::optional<NodeId> replaced_;
  size_t body_count_ = 0;
  BodyLoader load_body_;
  Status status_;
  Fact nothing_;
};

}  // namespace tenon::ir

#endif  // TENON_FRONTEND_IR_BUILDER_H_
