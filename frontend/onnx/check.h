// Holds a node of a file against the version of its operator that the model's
// opset selects.

#ifndef TENON_FRONTEND_ONNX_CHECK_H_
#define TENON_FRONTEND_ONNX_CHECK_H_

#include "ops/core/rewriter.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

// Checks the attributes, the number of operands, and the types of the inputs.
Status CheckDraft(const Draft& draft, const Rewriter& graph);

// Checks the types that the outputs turned out to have.
Status CheckOutputTypes(const Draft& draft, const ValueIds& outputs,
                        const Rewriter& graph);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_CHECK_H_
