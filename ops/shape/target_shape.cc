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
  // A multiple of that extent is 0 only with it. Beside a -1, the copy would
  // leave the multiple's other factor to the -1.
  const Dim factor = FloorDivide(formula, (*source)[copied]);
  if (IsPositive(factor) && std::ranges::count(target, Dim(-1)) == 0)
    return true;
  const size_t positives = std::ranges::count_if(target, IsPositive);
  return positives + 1 == target.size() && Divides(formula, Product(*source));
}

// `formula`, or `copied` where that is 0. The algebra knows this form, so a
// model that reshapes to the same extent in each layer is in doubt only once.
Dim OrIfZero(Dim formula, Dim copied) {
  if (!copied.is_number() || copied.number() < 2) return Dim::Unknown();
  return Max(formula, copied * (1 - formula));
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
    const int64_t copied = static_cast<int64_t>(i) + shift.value_or(0);
    if (target[i] == -1 && !rest) {
      rest = i;
    } else if (IsNegative(target[i])) {
      return Invalid("shape ", target, " may have no negative but a single -1");
    } else if (target[i] != 0 || !shift) {
      if (!target[i].NeverNegative()) {
        result[i] = Dim::Unknown();
      } else if (shift && !MeansWhatItSays(target, i, source, copied)) {
        result[i] =
            source ? OrIfZero(target[i], (*source)[copied]) : Dim::Unknown();
      }
      stated = result[i] == target[i] ? stated * result[i] : Dim::Unknown();
    } else if (!source) {
      result[i] = Dim::Unknown();
    } else {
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
