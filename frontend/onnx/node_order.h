// The standard wants nodes listed after their producers, but real exporters do
// not always keep to it.

#ifndef TENON_FRONTEND_ONNX_NODE_ORDER_H_
#define TENON_FRONTEND_ONNX_NODE_ORDER_H_

#include <span>
#include <vector>

#include "frontend/onnx/model.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

// The nodes in an order in which they can run, as near to the given one as may
// be. A cycle is an error.
Result<std::vector<const Node*>> RunnableOrder(std::span<const Node> nodes);

// The node's name, or for want of one, that of its first output.
const std::string& Label(const Node& node);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_NODE_ORDER_H_
