// Finds the bytes of a tensor that is stored beside its model.
//
// A model may come from anyone, so it cannot name files elsewhere: the data
// must lie under the model's folder or, when the model is a symbolic link as in
// the Hugging Face cache, under the folder of the file that the link leads to.

#ifndef TENON_FRONTEND_ONNX_EXTERNAL_DATA_H_
#define TENON_FRONTEND_ONNX_EXTERNAL_DATA_H_

#include <cstddef>
#include <span>
#include <string>

#include "frontend/onnx/wire.h"
#include "runtime/mapped_file.h"
#include "runtime/status.h"

namespace tenon::onnx {

struct ExternalData {
  std::string path;  // With every link resolved.
  MappedFile file;
  std::span<const std::byte> bytes;  // The tensor's part of `file`.
};

// Fails unless the tensor's entries describe exactly `size` bytes that exist.
// A `folder` that is not empty takes the place of the model's.
Result<ExternalData> OpenExternalData(const onnx_TensorProto* tensor,
                                      size_t size,
                                      const std::string& model_path,
                                      const std::string& folder);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_EXTERNAL_DATA_H_
