#include "ops/ml/samples.h"

namespace tenon::ops {
namespace {

Dim FeatureCount(const Fact& x) {
  if (!x.shape) return Dim::Unknown();
  return x.rank() == 0 ? 1 : x.dims().back();
}

}  // namespace

Dim SampleCount(const Fact& x) {
  if (!x.shape) return Dim::Unknown();
  return x.rank() == 1 ? 1 : x.dims()[0];
}

Status CheckFeatureMatrix(std::string_view attribute, size_t size, int64_t rows,
                          const Fact& x) {
  if (size == 0 || size % rows != 0) {
    return Invalid("`", attribute, "` has ", size, " items, which do not make ",
                   rows, " rows");
  }
  const int64_t features = size / rows;
  if (!Conflict(FeatureCount(x), features)) return Ok();
  return Invalid("`X` has ", FeatureCount(x), " features, but `", attribute,
                 "` is for ", features);
}

Status CheckPerFeature(std::string_view attribute, size_t size, const Fact& x) {
  return size == 1 ? Ok() : CheckFeatureMatrix(attribute, size, 1, x);
}

Status CheckLength(std::string_view attribute, size_t size, int64_t expected) {
  if (static_cast<int64_t>(size) == expected) return Ok();
  return Invalid("`", attribute, "` has ", size, " items, but must have ",
                 expected);
}

}  // namespace tenon::ops
