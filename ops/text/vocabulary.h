// Labels, categories or tokens, which a node lists in one of two attributes: as
// integers or as strings.

#ifndef TENON_OPS_TEXT_VOCABULARY_H_
#define TENON_OPS_TEXT_VOCABULARY_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// A vector that refers to the bytes of `strings`.
Tensor StringVector(const std::vector<std::string>& strings);

struct Vocabulary {
  // That exactly one list has items. `attributes` is a pattern such as cats_*.
  Status Check(std::string_view attributes) const;
  // The same, and that elements of type `sought` can be among the items.
  Status CheckHolds(std::string_view attributes, ElementType sought) const;

  ElementType type() const {
    return strings.empty() ? ElementType::kInt64 : ElementType::kString;
  }
  int64_t size() const { return std::ssize(integers) + std::ssize(strings); }
  Tensor ToTensor() const;

  const std::vector<int64_t>& integers;
  const std::vector<std::string>& strings;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TEXT_VOCABULARY_H_
