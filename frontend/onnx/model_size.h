// Holds a model to the limits on nodes and nesting before any of it is built. A
// few functions that each call the next twice would make billions of nodes.

#ifndef TENON_FRONTEND_ONNX_MODEL_SIZE_H_
#define TENON_FRONTEND_ONNX_MODEL_SIZE_H_

#include "frontend/onnx/model.h"
#include "runtime/base/limits.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

// It does not see the graphs that calls pass as attributes, so the import
// counts as well.
Status CheckModelSize(const Model& model, const Limits& limits);

Status CheckNodeCount(int64_t nodes, const Limits& limits);
Status CheckNesting(int64_t depth, const Limits& limits);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_MODEL_SIZE_H_
