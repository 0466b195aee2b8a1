// Turns tensor messages into tensors that own their memory.

#ifndef TENON_FRONTEND_ONNX_TENSOR_READER_H_
#define TENON_FRONTEND_ONNX_TENSOR_READER_H_

#include <cstdint>
#include <string>

#include "frontend/onnx/wire.h"
#include "runtime/element_type.h"
#include "runtime/mapped_file.h"
#include "runtime/status.h"
#include "runtime/tensor.h"

namespace tenon::onnx {

// The file that a message was decoded from. Empty for bytes in memory.
struct Origin {
  std::string path;                  // External data lies beside it.
  const MappedFile* file = nullptr;  // Released as its tensors are copied.
};

// From a TensorProto.DataType. Zero gives kUndefined.
Result<ElementType> ReadElementType(int32_t number);

Result<Tensor> ReadTensor(const onnx_TensorProto* proto, const Origin& origin);

// Makes it dense.
Result<Tensor> ReadTensor(const onnx_SparseTensorProto* proto,
                          const Origin& origin);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_TENSOR_READER_H_
