#include <utility>
#include <vector>

#include "ops/shape/squeeze_op.h"

namespace tenon::ops {
namespace {

// An extent that is not known may turn out to be 1, which leaves the rank open.
std::optional<Dims> WithoutOnes(const Dims& dims) {
  Dims kept;
  for (const Dim dim : dims) {
    if (!dim.is_number()) return std::nullopt;
    if (dim != 1) kept.push_back(dim);
  }
  return kept;
}

}  // namespace

Status InferSqueeze(const Infer<SqueezeOp>& node) {
  const Dims& dims = node.in.data.dims();
  std::optional<Dims>& shape = node.out.squeezed.shape;
  if (node.in.axes == nullptr) {
    shape = WithoutOnes(dims);
    return Ok();
  }
  const std::optional<Dims> listed = node.in.axes->Integers();
  if (!listed) return Ok();
  if (listed->size() > dims.size()) {
    return Invalid("cannot drop ", listed->size(), " axes of ", dims);
  }
  const std::optional<Shape> axes = ToNumbers(*listed);
  if (!axes) {
    shape = Dims(dims.size() - listed->size(), Dim::Unknown());
    return Ok();
  }
  TENON_ASSIGN(const SmallVector<bool> dropped, MarkAxes(*axes, dims.size()));
  shape.emplace();
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (!dropped[axis]) {
      shape->push_back(dims[axis]);
    } else if (Conflict(dims[axis], 1)) {
      return Invalid("cannot drop axis ", axis, " of ", dims,
                     ": its extent is not 1");
    }
  }
  return Ok();
}

Result<ValueIds> ForgetEmptyAxes(Draft node, Rewriter& rewriter) {
  const auto* axes = node.attributes.Find<std::vector<int64_t>>("axes");
  if (axes != nullptr && axes->empty()) node.attributes.Erase("axes");
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
