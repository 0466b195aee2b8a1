#include "ops/shape/target_shape.h"

#include <algorithm>

namespace tenon::ops {
namespace {

bool IsPositive(Dim dim) { return (dim - 1).NeverNegative(); }

bool Divides(Dim factor, Dim whole) {
  return FloorDivide(whole, factor) * factor == whole;
}

// A formula that is 0 at run time copies an extent. So it means what it says
// only if that extent is then 0 too, or if the run then fails.
bool MeansWhatItSays(const Dims& target, size_t axis,
                     const std::optional<Dims>& source, int64_t copied) {
  const Dim formula = target[axis];
  if (formula.is_number() || IsPositive(formula)) return true;
  if (!source) return false;
  if (copied < 0 || copied >= std::ssize(*source) ||
      Divides(formula, (*source)[copied]))
    return true;
  const size_t positives = std::ranges::count_if(target, IsPositive);
  return positives + 1 == target.size() && Divides(formula, Product(*source));
}

}  // namespace

Result<Dims> ResolveTargetShape(const std::optional<Dims>& source,
                                const Dims& target,
                                std::optional<int64_t> shift) {
  // Copied extents cancel out before the -1 is found, so [0,3,4] reshapes to
  // [0,-1] although it is empty.
  Dims uncopied = source.value_or(Dims{Dim::Unknown()});
  Dim stated = 1;
  Dims result = target;
  std::optional<size_t> rest;
  for (size_t i = 0; i < target.size(); ++i) {
    if (target[i] == -1 && !rest) {
      rest = i;
    } else if (target[i].is_number() && target[i].number() < 0) {
      return Invalid("shape ", target, " may have no negative but a single -1");
    } else if (target[i] != 0 || !shift) {
      if (!target[i].NeverNegative() ||
          (shift && !MeansWhatItSays(target, i, source,
                                     static_cast<int64_t>(i) + *shift))) {
        result[i] = Dim::Unknown();
      }
      stated = stated * result[i];
    } else if (!source) {
      result[i] = Dim::Unknown();
    } else {
      const int64_t copied = static_cast<int64_t>(i) + *shift;
      if (copied < 0 || copied >= std::ssize(*source)) {
        return Invalid("a 0 in shape ", target, " has no extent of ", *source,
                       " to copy");
      }
      result[i] = (*source)[copied];
      uncopied[copied] = 1;
    }
  }
  if (rest && stated == 0) {
    return Invalid("the -1 in shape ", target, " could be anything");
  }
  if (rest) result[*rest] = FloorDivide(Product(uncopied), stated);
  if (source && Conflict(Product(*source), Product(result))) {
    return Invalid("cannot reshape ", *source, " to ", target);
  }
  return result;
}

}  // namespace tenon::ops
