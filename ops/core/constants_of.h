// The tensors behind a kernel's inputs, for packing them in Create.

#ifndef TENON_OPS_CORE_CONSTANTS_OF_H_
#define TENON_OPS_CORE_CONSTANTS_OF_H_

#include <optional>

#include "runtime/base/small_vector.h"
#include "runtime/fact.h"

namespace tenon::ops {

// Null for an input that is absent. Nothing if any other is not constant.
inline std::optional<SmallVector<const Tensor*>> ConstantsOf(
    const SmallVector<const Fact*>& inputs) {
  SmallVector<const Tensor*> constants;
  for (const Fact* input : inputs) {
    if (input != nullptr && !input->constant) return std::nullopt;
    constants.push_back(input != nullptr ? &*input->constant : nullptr);
  }
  return constants;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_CONSTANTS_OF_H_
