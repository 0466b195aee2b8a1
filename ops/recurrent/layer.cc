#include "ops/recurrent/layer.h"

#include <cmath>

#include "ops/core/expected_shape.h"
#include "runtime/dim.h"

namespace tenon::ops {

Status RecurrentLayer::ReadActivations(const Cell& cell,
                                       std::span<const std::string> given,
                                       std::span<const float> alphas,
                                       std::span<const float> betas) {
  const size_t each = cell.activations.size();
  const size_t count = directions * each;
  // RNN's default names a function for two directions, however many there are.
  if (count == 1 && given.size() == 2) given = given.first(1);
  if (!given.empty() && given.size() != count) {
    return Invalid("the number of activations must be ", count, ", not ",
                   given.size());
  }
  SmallVector<std::string_view> names;
  for (size_t i = 0; i < count; ++i) {
    names.push_back(given.empty() ? cell.activations[i % each] : given[i]);
  }
  TENON_ASSIGN(activations, ParseActivations(names, alphas, betas));
  return Ok();
}

Status RecurrentLayer::Relate(const RecurrentOperands<Fact>& node) const {
  if (clip && (std::isnan(*clip) || *clip < 0)) {
    return Invalid("clip must be at least 0, not ", *clip);
  }
  const Dims& x = node.x.dims();
  const Dim steps = x[batch_first ? 1 : 0];
  const Dim batch = x[batch_first ? 0 : 1];
  const Dim hidden = hidden_size ? Dim(*hidden_size) : node.r.dims()[2];
  const Dims state = batch_first ? Dims{batch, directions, hidden}
                                 : Dims{directions, batch, hidden};

  TENON_TRY(ExpectShape("R", &node.r, {directions, gates * hidden, hidden}));
  TENON_TRY(ExpectShape("W", &node.w, {directions, gates * hidden, x[2]}));
  TENON_TRY(ExpectShape("B", node.b, {directions, 2 * gates * hidden}));
  TENON_TRY(ExpectShape("P", node.p, {directions, 3 * hidden}));
  TENON_TRY(ExpectShape("sequence_lens", node.sequence_lens, {batch}));
  TENON_TRY(ExpectShape("initial_h", node.initial_h, state));
  TENON_TRY(ExpectShape("initial_c", node.initial_c, state));

  if (node.y != nullptr) {
    node.y->shape = batch_first ? Dims{batch, steps, directions, hidden}
                                : Dims{steps, directions, batch, hidden};
  }
  if (node.y_h != nullptr) node.y_h->shape = state;
  if (node.y_c != nullptr) node.y_c->shape = state;
  return Ok();
}

}  // namespace tenon::ops
