// Any operator with its attributes: an instance of some op class.

#ifndef TENON_OPS_CORE_OP_H_
#define TENON_OPS_CORE_OP_H_

#include <memory>
#include <utility>

#include "ops/core/attributes.h"
#include "ops/core/schema.h"

namespace tenon {

template <typename O>
concept OpClass = requires { &O::kDef; };

class Op {
 public:
  template <OpClass O>
  Op(O op) : def_(&O::kDef), fields_(std::make_shared<O>(std::move(op))) {}

  // The attributes must be valid for the operator's newest version.
  Op(const OpDef& def, const Attributes& attributes)
      : def_(&def), fields_(def.from_attributes(attributes)) {}

  const OpDef& def() const { return *def_; }
  const Behavior& behavior() const { return *def_->behavior; }
  const Traits& traits() const { return def_->traits; }
  Attributes attributes() const { return def_->to_attributes(fields_.get()); }
  const std::shared_ptr<const void>& fields() const { return fields_; }

  template <OpClass O>
  bool Is() const {
    return def_ == &O::kDef;
  }

  // Null if it is another operator.
  template <OpClass O>
  const O* As() const {
    return Is<O>() ? static_cast<const O*>(fields_.get()) : nullptr;
  }

 private:
  const OpDef* def_;
  std::shared_ptr<const void> fields_;
};

}  // namespace tenon

#endif  // TENON_OPS_CORE_OP_H_
