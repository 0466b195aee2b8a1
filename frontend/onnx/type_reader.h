// Reads the types and shapes that a model declares.

#ifndef TENON_FRONTEND_ONNX_TYPE_READER_H_
#define TENON_FRONTEND_ONNX_TYPE_READER_H_

#include "frontend/onnx/model.h"
#include "frontend/onnx/wire.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

// The result has no name. What `proto` leaves out stays unknown, and it may be
// null. A sparse tensor is read as a dense one.
Result<ValueInfo> ReadType(const onnx_TypeProto* proto);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_TYPE_READER_H_
