#include "ops/tensor/slice_range.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "ops/core/axis.h"
#include "ops/core/relations.h"

namespace tenon::ops {
namespace {

// No extent reaches this (see CheckedBytes), so a bound beyond it is beyond
// either end even of a symbolic axis.
constexpr int64_t kBeyondAnyExtent = int64_t{1} << 62;

SliceRange UnknownRange() {
  return {Dim::Unknown(), Dim::Unknown(), Dim::Unknown()};
}

// `bound` counted from the front, and clamped to [least, most].
Dim Position(Dim bound, Dim extent, Dim least, Dim most) {
  if (bound.is_number()) {
    if (bound.number() >= kBeyondAnyExtent) return most;
    if (bound.number() <= -kBeyondAnyExtent) return least;
    if (bound.number() < 0) return Max(bound + extent, least);
    if (bound == least) return least;
  }
  return bound.NeverNegative() ? Min(bound, most) : Dim::Unknown();
}

SliceRange Resolve(Dim extent, Dim start, Dim end, int64_t step) {
  step = std::clamp(step, -kBeyondAnyExtent, kBeyondAnyExtent);
  Dim first;
  Dim distance;
  if (step > 0) {
    first = Position(start, extent, 0, extent);
    distance = Position(end, extent, 0, extent) - first;
  } else {
    first = Position(start, extent, 0, extent - 1);
    // An empty axis has no position to start from.
    distance = Min(first - Position(end, extent, -1, extent - 1), extent);
  }
  if (!distance.NeverNegative()) distance = Max(distance, 0);
  const Dim count = CeilDivide(distance, std::abs(step));
  return {first, count, count == 0 || count == 1 ? 1 : step};
}

}  // namespace

Result<SmallVector<SliceRange>> ResolveSlice(const Dims& dims,
                                             const Fact& starts,
                                             const Fact& ends, const Fact* axes,
                                             const Fact* steps) {
  for (const Fact* other : {&ends, axes, steps}) {
    if (other != nullptr && Conflict(other->dims()[0], starts.dims()[0])) {
      return Invalid("starts, ends, axes and steps must have one length, not ",
                     starts.dims()[0], " and ", other->dims()[0]);
    }
  }
  const std::optional<Dims> from = starts.Integers();
  const std::optional<Dims> to = ends.Integers();
  const size_t count = from ? from->size() : 0;
  const std::optional<Dims> by =
      steps != nullptr ? steps->Integers() : Dims(count, 1);
  std::optional<Shape> listed =
      axes != nullptr ? KnownIntegers(*axes) : Shape(count);
  if (!from || !to || !by || !listed) {
    return SmallVector<SliceRange>(dims.size(), UnknownRange());
  }
  if (axes == nullptr) std::iota(listed->begin(), listed->end(), 0);
  TENON_TRY(MarkAxes(*listed, dims.size()).status());

  SmallVector<SliceRange> ranges;
  for (const Dim extent : dims) ranges.push_back({.count = extent});
  for (size_t i = 0; i < count; ++i) {
    const size_t axis = Axis((*listed)[i]).In(dims.size());
    const Dim step = (*by)[i];
    if (step == 0) return Invalid("the step along axis ", axis, " is 0");
    ranges[axis] = step.is_number() ? Resolve(dims[axis], (*from)[i], (*to)[i],
                                              step.number())
                                    : UnknownRange();
  }
  return ranges;
}

}  // namespace tenon::ops
