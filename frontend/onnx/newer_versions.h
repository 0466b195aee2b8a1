// What becomes of a model that is newer than Tenon. An opset may change what an
// operator means and leave its signature alone, so no check of a node can tell
// that it is safe to read as an older one.

#ifndef TENON_FRONTEND_ONNX_NEWER_VERSIONS_H_
#define TENON_FRONTEND_ONNX_NEWER_VERSIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "frontend/onnx/model.h"
#include "frontend/onnx/operator_census.h"
#include "ops/core/op_table.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

// Fails if a node has a newer opset than Tenon knows of its domain. An import
// that no node uses changes no result, and of a user's own domain the user's
// specs are the only authority.
Status RefuseNewerOpsets(const std::vector<OperatorUse>& uses,
                         const OpTable& table);

// For a model that loads in spite of a newer opset or IR version.
std::optional<std::string> WarningOfNewerVersions(
    const Model& model, const std::vector<OperatorUse>& uses,
    const OpTable& table);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_NEWER_VERSIONS_H_
