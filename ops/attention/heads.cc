#include "ops/attention/heads.h"

#include <algorithm>
#include <cmath>

namespace tenon::ops {
namespace {

Status CheckEqual(std::string_view what, Dim a, Dim b) {
  return Conflict(a, b) ? Invalid(what, ": ", a, " and ", b) : Ok();
}

bool CannotShare(Dim query_heads, Dim key_heads) {
  if (!Conflict(query_heads, key_heads)) return false;
  return key_heads == 0 || query_heads.number() % key_heads.number() != 0;
}

}  // namespace

Result<Heads> Heads::Of(const Dims& shape, std::string_view attribute,
                        std::optional<int64_t> count) {
  if (shape.size() == 4) return Heads{shape[0], shape[1], shape[2], shape[3]};
  if (count.value_or(0) < 1) {
    return Invalid("an input of rank 3 needs a positive ", attribute);
  }
  if (shape[2].is_number() && shape[2].number() % *count != 0) {
    return Invalid("the last axis of ", shape, " does not divide into ", *count,
                   " heads");
  }
  return Heads{shape[0], *count, shape[1], FloorDivide(shape[2], *count)};
}

Result<Heads> Attend(const Heads& q, const Heads& k, const Heads& v) {
  TENON_TRY(CheckEqual("queries and keys differ in batch", q.batch, k.batch));
  TENON_TRY(CheckEqual("queries and keys differ in size", q.size, k.size));
  TENON_TRY(CheckEqual("keys and values differ in batch", k.batch, v.batch));
  TENON_TRY(CheckEqual("keys and values differ in heads", k.count, v.count));
  TENON_TRY(CheckEqual("keys and values differ in length", k.length, v.length));
  if (CannotShare(q.count, k.count)) {
    return Invalid(q.count, " query heads cannot share ", k.count,
                   " key heads equally");
  }
  return Heads{q.batch, q.count, q.length, v.size};
}

double DefaultScale(int64_t head_size) {
  // Empty heads have products of zero, which an infinite scale would make NaN.
  return 1 / std::sqrt(std::max<int64_t>(head_size, 1));
}

Status CheckSoftmaxPrecision(std::optional<ElementType> precision) {
  if (!precision || (IsFloat(*precision) && BitsOf(*precision) >= 16)) {
    return Ok();
  }
  return Invalid("softmax_precision must be a float of 16 bits or more, not ",
                 *precision);
}

}  // namespace tenon::ops
