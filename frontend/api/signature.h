// A model's inputs and outputs, and the check of what a caller passes.

#ifndef TENON_FRONTEND_API_SIGNATURE_H_
#define TENON_FRONTEND_API_SIGNATURE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/onnx/import.h"
#include "tenon/tenon.h"

namespace tenon {

ValueInfo ToValueInfo(const onnx::ValueInfo& declared);

class Signature {
 public:
  Signature() = default;
  explicit Signature(const onnx::ImportedModel& model);

  const std::vector<ValueInfo>& inputs() const { return inputs_; }
  const std::vector<ValueInfo>& overridable() const { return overridable_; }
  const std::vector<ValueInfo>& outputs() const { return outputs_; }

  // The program's inputs in its order, with defaults filled in.
  Result<std::vector<Value>> Bind(const std::vector<NamedValue>& given) const;

 private:
  struct Parameter {
    ValueInfo info;
    std::optional<Tensor> default_value;
  };

  std::vector<Parameter> parameters_;
  std::unordered_map<std::string, size_t> positions_;
  std::vector<ValueInfo> inputs_;
  std::vector<ValueInfo> overridable_;
  std::vector<ValueInfo> outputs_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_SIGNATURE_H_
