// Turns tensor messages into tensors that own their memory.

#ifndef TENON_FRONTEND_ONNX_TENSOR_READER_H_
#define TENON_FRONTEND_ONNX_TENSOR_READER_H_

#include <cstdint>
#include <set>
#include <string>

#include "frontend/onnx/external_data.h"
#include "frontend/onnx/message_file.h"
#include "frontend/onnx/wire.h"
#include "runtime/base/limits.h"
#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"

namespace tenon::onnx {

// Where messages were decoded from, and what reading them has taken so far.
struct ReadState {
  // Empty and null for bytes in memory.
  std::string path;
  const MessageFile* file = nullptr;
  // Where external data lies. If empty, beside `path`.
  std::string data_folder;
  Limits limits;
  const Allocator* allocator = &Host();

  // A sparse tensor, or many that share one stretch of a file, can be far
  // larger than what stores them.
  int64_t stored_bytes = 0;
  int64_t expanded_bytes = 0;
  std::set<std::string> data_files;
  FileVersions versions;  // Of the external data.
};

// From a TensorProto.DataType. Zero gives kUndefined.
Result<ElementType> ReadElementType(int32_t number);

Result<Tensor> ReadTensor(const onnx_TensorProto* proto, ReadState& state);

// Makes it dense.
Result<Tensor> ReadTensor(const onnx_SparseTensorProto* proto,
                          ReadState& state);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_TENSOR_READER_H_
