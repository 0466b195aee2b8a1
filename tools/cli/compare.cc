#include "tools/cli/compare.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/tensor.h"
#include "tools/cli/elements.h"

namespace tenon::cli {
namespace {

bool Close(double actual, double expected, const Tolerance& tolerance) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (std::isinf(expected) || std::isinf(actual)) return actual == expected;
  return std::abs(actual - expected) <=
         tolerance.atol + tolerance.rtol * std::abs(expected);
}

// The offsets at which two tensors of one type and shape differ.
std::vector<int64_t> Differences(const Tensor& actual, const Tensor& expected,
                                 Tolerance tolerance) {
  if (actual.type() == ElementType::kBFloat16)
    tolerance.rtol = std::max(tolerance.rtol, tolerance.least_bfloat16_rtol);
  std::vector<int64_t> offsets;
  if (actual == expected) return offsets;
  const int64_t size = actual.size();
  if (!IsFloat(actual.type()) && !IsComplex(actual.type())) {
    for (int64_t i = 0; i < size; ++i) {
      if (ElementAt(actual, i) != ElementAt(expected, i)) offsets.push_back(i);
    }
    return offsets;
  }
  const std::vector<double> got = AsDoubles(actual);
  const std::vector<double> wanted = AsDoubles(expected);
  const int64_t parts = std::ssize(got) / size;
  for (int64_t i = 0; i < size; ++i) {
    bool close = true;
    for (int64_t part = i * parts; part < (i + 1) * parts; ++part) {
      close &= Close(got[part], wanted[part], tolerance);
    }
    if (!close) offsets.push_back(i);
  }
  return offsets;
}

Status CompareTensors(const Tensor& actual, const Tensor& expected,
                      const Tolerance& tolerance) {
  if (actual.type() != expected.type() || actual.shape() != expected.shape()) {
    return Invalid("got ", actual, ", expected ", expected);
  }
  const auto offsets = Differences(actual, expected, tolerance);
  if (offsets.empty()) return Ok();
  return Invalid(offsets.size(), " of ", actual.size(),
                 " elements differ, the first at ",
                 IndexAt(actual.shape(), offsets[0]), ": got ",
                 ToText(ElementAt(actual, offsets[0])), ", expected ",
                 ToText(ElementAt(expected, offsets[0])));
}

// A map's values, each as a scalar that borrows from it.
std::map<Element, Tensor> Entries(const Value& map) {
  const Tensor& keys = map.items()[0].tensor();
  const Tensor& values = map.items()[1].tensor();
  std::map<Element, Tensor> entries;
  for (int64_t i = 0; i < keys.size(); ++i) {
    entries[ElementAt(keys, i)] = Tensor::Borrow(
        values.type(), {}, values.raw() + i * SizeOf(values.type()));
  }
  return entries;
}

// The order of the keys means nothing.
Status CompareMaps(const Value& actual, const Value& expected,
                   const Tolerance& tolerance) {
  const auto got = Entries(actual);
  const auto wanted = Entries(expected);
  if (got.size() != wanted.size()) {
    return Invalid("got ", actual, ", expected ", expected);
  }
  for (const auto& [key, value] : wanted) {
    const auto found = got.find(key);
    if (found == got.end()) return Invalid("key ", ToText(key), " is missing");
    TENON_TRY(CompareTensors(found->second, value, tolerance)
                  .At("key ", ToText(key)));
  }
  return Ok();
}

}  // namespace

Status Compare(const Value& actual, const Value& expected,
               const Tolerance& tolerance) {
  if (actual.kind() != expected.kind() ||
      actual.items().size() != expected.items().size()) {
    return Invalid("got ", actual, ", expected ", expected);
  }
  if (actual.is_tensor()) {
    return CompareTensors(actual.tensor(), expected.tensor(), tolerance);
  }
  if (actual.kind() == Value::Kind::kMap) {
    return CompareMaps(actual, expected, tolerance);
  }
  for (size_t i = 0; i < actual.items().size(); ++i) {
    TENON_TRY(Compare(actual.items()[i], expected.items()[i], tolerance)
                  .At("item ", i));
  }
  return Ok();
}

}  // namespace tenon::cli
