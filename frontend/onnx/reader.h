// Reads an ONNX model. The result owns all its memory, so the file may change
// or go away afterwards.

#ifndef TENON_FRONTEND_ONNX_READER_H_
#define TENON_FRONTEND_ONNX_READER_H_

#include <cstddef>
#include <span>
#include <string>

#include "frontend/onnx/model.h"
#include "runtime/status.h"

namespace tenon::onnx {

// Every error names the file.
Result<Model> ReadModel(const std::string& path);

// Reads no file, so a model with external data is refused.
Result<Model> ParseModel(std::span<const std::byte> bytes);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_READER_H_
