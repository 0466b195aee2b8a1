// A model's inputs and outputs, and the check of what a caller passes.

#ifndef TENON_RUNTIME_EXECUTOR_SIGNATURE_H_
#define TENON_RUNTIME_EXECUTOR_SIGNATURE_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/value.h"
#include "runtime/value_info.h"

namespace tenon {

// ONNX Runtime takes a vector of one for a scalar, and so callers pass one.
void ConformScalar(Value& value, const ValueInfo& info);

// As in: "x", "y"
std::string QuotedNames(std::span<const ValueInfo> infos);

class Signature {
 public:
  // These are called in the program's order.
  void AddInput(const ValueInfo& info, const Value& default_value = {});
  void AddOutput(const ValueInfo& info) { outputs_.push_back(info); }

  // Those without a default, and those with one.
  const std::vector<ValueInfo>& inputs() const { return inputs_; }
  const std::vector<ValueInfo>& overridable() const { return overridable_; }
  const std::vector<ValueInfo>& outputs() const { return outputs_; }

  // The program's inputs in its order, with defaults filled in.
  Result<std::vector<Value>> Bind(const std::vector<NamedValue>& given) const;

  // `arguments` has one value for each of the program's inputs.
  Status Check(std::span<const Value> arguments) const;

 private:
  struct Parameter {
    std::string_view name() const { return info.name; }

    ValueInfo info;
    Value default_value;
  };

  std::vector<Parameter> parameters_;
  std::vector<ValueInfo> inputs_;
  std::vector<ValueInfo> overridable_;
  std::vector<ValueInfo> outputs_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_SIGNATURE_H_
