// How C++ spells the operators and kernels that this program links.

#ifndef TENON_TOOLS_COMPILE_SPELLING_H_
#define TENON_TOOLS_COMPILE_SPELLING_H_

#include <map>
#include <string>
#include <vector>

#include "ops/core/op_table.h"

namespace tenon::compile {

struct AttributeSpelling {
  std::string field;  // As in "axis", or in a group "window.pads".
  std::vector<std::string> enumerators;  // Within namespace tenon, for an enum.
};

struct OpSpelling {
  // A name of the operator's, as it is written in tenon::ops.
  std::string Qualified(const std::string& name) const {
    return scope.empty() ? name : scope + "::" + name;
  }

  std::string header;
  std::string scope;
  std::string op_class;
  std::map<std::string, AttributeSpelling> attributes;
  std::vector<std::vector<std::string>> symbols;  // As in OpEntry::backends.
};

struct KernelSpelling {
  const OpDef* def;
  ElementType type;  // Undefined if it serves all.
  std::string symbol;
};

class Spellings {
 public:
  Spellings();

  const OpSpelling& Of(const OpDef* def) const { return ops_.at(def); }
  const KernelSpelling& Of(const KernelDef* kernel) const {
    return kernels_.at(kernel);
  }
  // The operator that it applies.
  const OpSpelling& Of(const ActivationDef* activation) const {
    return ops_.at(activations_.at(activation));
  }

 private:
  std::map<const OpDef*, OpSpelling> ops_;
  std::map<const KernelDef*, KernelSpelling> kernels_;
  std::map<const ActivationDef*, const OpDef*> activations_;
};

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_SPELLING_H_
