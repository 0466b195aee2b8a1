#include "ops/text/vocabulary.h"

namespace tenon::ops {

Tensor StringVector(const std::vector<std::string>& strings) {
  return Tensor::Vector(
      std::vector<std::string_view>(strings.begin(), strings.end()));
}

Status Vocabulary::Check(std::string_view attributes) const {
  if (integers.empty() != strings.empty()) return Ok();
  return Invalid("exactly one of the attributes `", attributes,
                 "` must have items");
}

Status Vocabulary::CheckHolds(std::string_view attributes,
                              ElementType sought) const {
  TENON_TRY(Check(attributes));
  if ((sought == ElementType::kString) == integers.empty()) return Ok();
  return Invalid("cannot look up ", sought, " in `", attributes,
                 "`, which holds ", type());
}

Tensor Vocabulary::ToTensor() const {
  return strings.empty() ? Tensor::Vector(integers) : StringVector(strings);
}

}  // namespace tenon::ops
