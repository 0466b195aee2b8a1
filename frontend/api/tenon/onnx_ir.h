// Reads, checks and infers an ONNX model without running it. This library links
// no kernel and no executor.

#ifndef TENON_FRONTEND_API_TENON_ONNX_IR_H_
#define TENON_FRONTEND_API_TENON_ONNX_IR_H_

#include <cstdint>
#include <map>
#include <string>

#include "runtime/base/status.h"  // IWYU pragma: export
#include "tenon/info.h"           // IWYU pragma: export

namespace tenon {

// The graph with its functions inlined, each node in the newest form of its
// operator, and every type and shape inferred. `dims` fixes named dimensions.
// `allow_newer_opsets` is as in SessionOptions.
Result<GraphInfo> ReadGraph(const std::string& path,
                            const std::map<std::string, int64_t>& dims = {},
                            bool allow_newer_opsets = false);

}  // namespace tenon

#endif  // TENON_FRONTEND_API_TENON_ONNX_IR_H_
