// The rules that indices and updates obey, which each gather shares with the
// scatter that undoes it.

#ifndef TENON_OPS_INDEX_INDEX_SHAPES_H_
#define TENON_OPS_INDEX_INDEX_SHAPES_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/element_type.h"

namespace tenon::ops {

// Indices of single elements have the rank of the data, and outgrow it only
// along `axis`.
Status CheckElementIndices(const Dims& data, const Dims& indices, size_t axis);

// The shape of the slices that the tuples in `indices` name, all together.
// Nothing if the tuples' length is not known.
Result<std::optional<Dims>> ShapeOfSlices(const Dims& data, const Dims& indices,
                                          int64_t batch_axes);

Status CheckUpdates(const Dims& updates, const Dims& expected);

// An error unless elements of `type` have the arithmetic for `reduction`.
template <typename Reduction>
Status CheckReduction(Reduction reduction, ElementType type) {
  using enum ElementType;
  if (reduction != Reduction::kNone && type == kString) {
    return Invalid("strings cannot be reduced");
  }
  if ((reduction == Reduction::kMax || reduction == Reduction::kMin) &&
      (type == kComplex64 || type == kComplex128)) {
    return Invalid("complex numbers have no maximum or minimum");
  }
  if (reduction == Reduction::kMean && !IsFloat(type) && !IsInteger(type)) {
    return Invalid("a mean needs integers or floats, not ", type);
  }
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_INDEX_INDEX_SHAPES_H_
