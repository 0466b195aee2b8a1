#include "ops/shape/target_shape.h"

namespace tenon::ops {
namespace {

// A formula that is 0 at run time copies an extent. That changes nothing if it
// is that extent, and no element's place if it is a factor of the whole size.
bool MeansWhatItSays(Dim formula, const std::optional<Dims>& source,
                     int64_t copied) {
  if (formula.is_number() || (formula - 1).NeverNegative()) return true;
  if (!source) return false;
  const Dim size = Product(*source);
  return copied < 0 || copied >= std::ssize(*source) ||
         formula == (*source)[copied] ||
         FloorDivide(size, formula) * formula == size;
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
          (shift && !MeansWhatItSays(target[i], source,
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
