// The input of a classical model: a matrix with a row for each sample and a
// column for each feature, or a vector for one sample. Its rank may be unknown.

#ifndef TENON_OPS_ML_SAMPLES_H_
#define TENON_OPS_ML_SAMPLES_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/fact.h"

namespace tenon::ops {

Dim SampleCount(const Fact& x);

// That an attribute of `size` items is a matrix of `rows` rows, with a column
// for each feature.
Status CheckFeatureMatrix(std::string_view attribute, size_t size, int64_t rows,
                          const Fact& x);

// That an attribute has an item for each feature, or one for all.
Status CheckPerFeature(std::string_view attribute, size_t size, const Fact& x);

// The shape under which such an attribute broadcasts to the input.
inline Shape PerFeatureShape(size_t size) {
  return size == 1 ? Shape() : Shape{static_cast<int64_t>(size)};
}

// That an attribute has `expected` items.
Status CheckLength(std::string_view attribute, size_t size, int64_t expected);

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_SAMPLES_H_
