#include "tools/compile/spelling.h"

#include <nlohmann/json.hpp>

#include "ops/core/linked_ops.h"

namespace tenon::compile {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AttributeSpelling, field, enumerators)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpSpelling, header, scope, op_class,
                                   attributes, symbols)

Spellings::Spellings() {
  auto description = LinkedOpDescriptions().begin();
  for (const auto& [def, backends, activation] : LinkedOps().entries()) {
    OpSpelling& op = ops_[def];
    nlohmann::json::parse(*description++).get_to(op);
    if (activation != nullptr) activations_[activation] = def;
    for (size_t backend = 0; backend < backends.size(); ++backend) {
      auto symbol = op.symbols[backend].begin();
      for (const auto& [type, kernel] : backends[backend].kernels) {
        kernels_[kernel] = {def, type, *symbol++};
      }
    }
  }
}

}  // namespace tenon::compile
