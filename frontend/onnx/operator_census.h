// Which operators a model uses, and which of them this build lacks.

#ifndef TENON_FRONTEND_ONNX_OPERATOR_CENSUS_H_
#define TENON_FRONTEND_ONNX_OPERATOR_CENSUS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/onnx/model.h"
#include "ops/core/op_table.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

struct OperatorUse {
  std::string domain;
  std::string name;
  int64_t opset = 0;  // 0 if the model does not import the domain.
  int64_t nodes = 0;
  // Why it cannot be loaded, such as "it first appears in opset 17". Empty if
  // it can.
  std::string problem;
  std::string_view label;  // Of the target that would add it, if one would.
};

// Covers subgraphs and the functions that are called. Sorted by domain and
// name.
std::vector<OperatorUse> CountOperators(const Model& model,
                                        const OpTable& table);

// One error that lists every operator that cannot be loaded.
Status CheckSupported(const std::vector<OperatorUse>& uses);

struct CalledOperator {
  const OpDef* def;  // Null unless it has a version for the opset.
  int64_t opset;
};

CalledOperator FindOperator(const Node& node, const Opsets& opsets,
                            const OpTable& table);

// The model's own function that a node calls, or null.
const Function* CalledFunction(const Model& model, const Node& node);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_OPERATOR_CENSUS_H_
