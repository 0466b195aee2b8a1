// What RNN, GRU and LSTM have in common: attributes, operands and shapes.

#ifndef TENON_OPS_RECURRENT_LAYER_H_
#define TENON_OPS_RECURRENT_LAYER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ops/recurrent/activation.h"
#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"
#include "runtime/fact.h"

namespace tenon::ops {

// What sets the three operators apart, besides their equations.
struct Cell {
  int64_t gates;
  // Those of one direction, unless the node names others.
  std::span<const std::string_view> activations;
};

inline constexpr std::string_view kGateActivations[] = {"Sigmoid", "Tanh",
                                                        "Tanh"};
inline constexpr Cell kRnnCell = {1, std::span(kGateActivations).last(1)};
inline constexpr Cell kGruCell = {3, std::span(kGateActivations).first(2)};
inline constexpr Cell kLstmCell = {4, kGateActivations};

// Facts in a relation, and Tensors in a kernel.
template <typename Slot>
struct RecurrentOperands {
  template <typename Node>
  static RecurrentOperands Of(const Node& node) {
    RecurrentOperands operands = {.x = node.in.x,
                                  .w = node.in.w,
                                  .r = node.in.r,
                                  .b = node.in.b,
                                  .sequence_lens = node.in.sequence_lens,
                                  .initial_h = node.in.initial_h,
                                  .y = node.out.y,
                                  .y_h = node.out.y_h};
    if constexpr (requires { node.out.y_c; }) {
      operands.initial_c = node.in.initial_c;
      operands.p = node.in.p;
      operands.y_c = node.out.y_c;
    }
    return operands;
  }

  const Slot& x;
  const Slot& w;
  const Slot& r;
  const Slot* b;
  const Slot* sequence_lens;
  const Slot* initial_h;
  const Slot* initial_c;
  const Slot* p;
  Slot* y;
  Slot* y_h;
  Slot* y_c;
};

struct RecurrentLayer {
  template <typename O>
  static Result<RecurrentLayer> Of(const O& op, const Cell& cell) {
    RecurrentLayer layer = {
        .gates = cell.gates,
        .directions = op.direction == O::Direction::kBidirectional ? 2 : 1,
        .last_is_reverse = op.direction != O::Direction::kForward,
        .batch_first = op.layout,
        .hidden_size = op.hidden_size,
        .clip = op.clip};
    TENON_TRY(layer.ReadActivations(cell, op.activations, op.activation_alpha,
                                    op.activation_beta));
    return layer;
  }

  Status Relate(const RecurrentOperands<Fact>& node) const;

  int64_t gates;
  int64_t directions;
  bool last_is_reverse;  // Of the directions.
  bool batch_first;
  std::optional<int64_t> hidden_size;
  std::optional<float> clip;
  // Those of the first direction, then as many of the second.
  SmallVector<GateActivation> activations;

 private:
  Status ReadActivations(const Cell& cell, std::span<const std::string> given,
                         std::span<const float> alphas,
                         std::span<const float> betas);
};

template <typename Node>
Status InferRecurrent(const Node& node, const Cell& cell) {
  TENON_ASSIGN(const RecurrentLayer layer, RecurrentLayer::Of(node.op, cell));
  return layer.Relate(RecurrentOperands<Fact>::Of(node));
}

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_LAYER_H_
