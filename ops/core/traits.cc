#include "ops/core/traits.h"

#include <optional>

#include "ops/core/axis.h"
#include "ops/core/relations.h"

namespace tenon {

double work::Size(const Tensor* tensor) {
  return tensor != nullptr ? static_cast<double>(tensor->size()) : 0;
}

double work::Extent(const Tensor* tensor, int64_t axis) {
  if (tensor == nullptr) return 0;
  const int64_t rank = std::ssize(tensor->shape());
  if (axis < -rank || axis >= rank) return 1;
  return static_cast<double>(tensor->shape()[Axis(axis).In(rank)]);
}

std::vector<int64_t> PermutedAxes(std::span<const int64_t> axes,
                                  const Shape& perm) {
  std::vector<int64_t> permuted(axes.begin(), axes.end());
  for (int64_t& axis : permuted) axis = perm[Axis(axis).In(perm.size())];
  return permuted;
}

bool PermuteAxesInput(ValueId& axes, Dim count, const Shape& perm,
                      Rewriter& rewriter) {
  if (axes == kNoValue) {
    if (!count.is_number() || count.number() > std::ssize(perm)) return false;
    axes = rewriter.Integers({perm.begin(), perm.begin() + count.number()});
    return true;
  }
  const std::optional<Shape> given = KnownIntegers(rewriter.fact(axes));
  if (!given || !MarkAxes(*given, perm.size()).ok()) return false;
  axes = rewriter.Integers(PermutedAxes(*given, perm));
  return true;
}

}  // namespace tenon
