// Reads a .pb file that holds one value, as ONNX's test data does.

#ifndef TENON_FRONTEND_ONNX_VALUE_READER_H_
#define TENON_FRONTEND_ONNX_VALUE_READER_H_

#include <string>

#include "runtime/base/status.h"
#include "runtime/value.h"
#include "runtime/value_type.h"

namespace tenon::onnx {

// A file does not say whether it holds a TensorProto, SequenceProto, MapProto
// or OptionalProto, so the outermost layer of `type` decides. Element types are
// the file's own.
Result<Value> ReadValue(const std::string& path, const ValueType& type);

// The name that a file gives its value, if it holds the message that `type`
// calls for. Otherwise, or if it gives none, empty.
std::string ReadValueName(const std::string& path, const ValueType& type);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_VALUE_READER_H_
