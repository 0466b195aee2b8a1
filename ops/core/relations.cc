#include "ops/core/relations.h"

#include <algorithm>

namespace tenon {
namespace {

void SetShapes(const Inference& inference, const std::optional<Dims>& shape) {
  for (Fact* output : inference.outputs) {
    if (output != nullptr) output->shape = shape;
  }
}

}  // namespace

Status InferSameAs(const Inference& inference, const Fact& x) {
  SetShapes(inference, x.shape);
  return Ok();
}

Status InferBroadcast(const Inference& inference, InputSet inputs) {
  Dims shape;
  for (size_t i = 0; i < inference.inputs.size(); ++i) {
    // A set's last member stands for the rest of a long variadic input.
    if (!inputs.has(std::min<size_t>(i, 31))) continue;
    TENON_ASSIGN(shape, BroadcastShapes(shape, inference.inputs[i]->dims()));
  }
  SetShapes(inference, shape);
  return Ok();
}

Status InferBroadcastOnto(const Inference& inference, const Fact& x,
                          const Fact& y) {
  TENON_TRY(CheckBroadcastsTo(y.dims(), x.dims()));
  return InferSameAs(inference, x);
}

Result<Dims> BroadcastShapes(std::span<const Dim> a, std::span<const Dim> b) {
  Dims shape(a.size() >= b.size() ? a : b);
  for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const std::optional<Dim> dim =
        Broadcast(a[a.size() - back], b[b.size() - back]);
    if (!dim) return Invalid("cannot broadcast ", Dims(a), " with ", Dims(b));
    shape[shape.size() - back] = *dim;
  }
  return shape;
}

Status CheckBroadcastsTo(const Dims& from, const Dims& to) {
  bool fits = from.size() <= to.size();
  for (size_t back = 1; fits && back <= from.size(); ++back) {
    const Dim dim = from[from.size() - back];
    fits = dim == 1 || !Conflict(dim, to[to.size() - back]);
  }
  return fits ? Ok() : Invalid("cannot broadcast ", from, " to ", to);
}

std::optional<Shape> KnownIntegers(const Fact& fact) {
  const std::optional<Dims> elements = fact.Integers();
  return elements ? ToNumbers(*elements) : std::nullopt;
}

Status CheckRank(std::string_view name, const Fact* fact, size_t least,
                 size_t most) {
  if (fact == nullptr || !fact->shape) return Ok();
  if (fact->rank() >= least && fact->rank() <= most) return Ok();
  const std::string limit = most == least      ? ""
                            : most == kAnyRank ? " or more"
                                               : StrCat(" to ", most);
  return Invalid("input ", name, " must have rank ", least, limit,
                 ", but its shape is ", fact->dims());
}

Status CheckAxis(std::optional<Axis> axis, const Fact& of) {
  if (!axis || !of.shape) return Ok();
  return ResolveAxis(axis->value(), of.rank()).status();
}

Status CheckAxisOrEnd(std::optional<Axis> axis, const Fact& of) {
  if (axis && of.shape && axis->value() == std::ssize(of.dims())) return Ok();
  return CheckAxis(axis, of);
}

bool AllRanked(Operands<const Fact> inputs) {
  return std::ranges::all_of(inputs, [](const Fact* input) {
    return input == nullptr || input->shape || !input->type.is_tensor();
  });
}

}  // namespace tenon
