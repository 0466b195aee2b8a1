// A Linear or a pointwise convolution, with constant weights of at most 32
// bits, seen as one thing.

#ifndef TENON_FRONTEND_PASSES_DENSE_LAYER_H_
#define TENON_FRONTEND_PASSES_DENSE_LAYER_H_

#include <optional>
#include "frontend/ir/graph.h"
#include "ops/core/rewriter.h"

namespace tenon::passes {

struct DenseLayer {
  // Nothing if the node is neither.
  static std::optional<DenseLayer> Of(const ir::Node& node,
                                      const Rewriter& rewriter);

  // The variant `O` of Linear, with this layer's attributes.
  template <OpClass O>
  Op As() const {
    return Op(O::kDef, attributes);
  }

  // As a matrix.
  ValueId Weights(Rewriter& rewriter) const;

  bool is_transposed() const {
    return attributes.Get<int64_t>("transposed") != 0;
  }
  bool is_activated() const {
    return attributes.Get<std::string>("activation") != "none";
  }

  ValueId x;
  ValueId weights;
  ValueId bias;
  ValueId residual;
  bool is_narrow;  // Only a GPU keeps 16-bit layers as they are.
  int64_t columns;
  Attributes attributes;  // Those of a Linear.
};

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_DENSE_LAYER_H_
