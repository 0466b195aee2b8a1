// cuDNN's graph API: its functions, its errors and its descriptors.

#ifndef TENON_OPS_CUDA_CUDNN_BACKEND_H_
#define TENON_OPS_CUDA_CUDNN_BACKEND_H_

#include <cudnn.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ops/cuda/libraries.h"
#include "runtime/base/status.h"

namespace tenon::cuda::cudnn {

// That of the stream. The first call opens the library.
Result<std::shared_ptr<void>> HandleOf(LibraryStream& stream);

// An error of this code, from here, means that cuDNN works but does not support
// what was asked. A missing part of the library is not one.
inline constexpr StatusCode kRefused = StatusCode::kUnsupported;

// It is built by a chain of calls, and keeps the first error until Finalize.
// One descriptor keeps alive those that it was given.
class Descriptor {
 public:
  explicit Descriptor(cudnnBackendDescriptorType_t type);

  template <typename Value>
  Descriptor& Set(cudnnBackendAttributeName_t name,
                  cudnnBackendAttributeType_t type, const Value& value) {
    return SetArray(name, type, 1, &value);
  }
  Descriptor& Set(cudnnBackendAttributeName_t name,
                  std::span<const int64_t> numbers) {
    return SetArray(name, CUDNN_TYPE_INT64, numbers.size(), numbers.data());
  }
  Descriptor& Set(cudnnBackendAttributeName_t name, const Descriptor& part) {
    return Set(name, std::span(&part, 1));
  }
  Descriptor& Set(cudnnBackendAttributeName_t name,
                  std::span<const Descriptor> parts);
  Descriptor& SetArray(cudnnBackendAttributeName_t name,
                       cudnnBackendAttributeType_t type, size_t count,
                       const void* values);
  Descriptor& Finalize();

  // The first error of this descriptor, or of one that it was given.
  const Status& status() const { return status_; }

  // Up to `most` values.
  template <typename Value>
  Result<std::vector<Value>> Get(cudnnBackendAttributeName_t name,
                                 cudnnBackendAttributeType_t type,
                                 size_t most) const {
    std::vector<Value> values(most);
    TENON_ASSIGN(const size_t count, GetArray(name, type, most, values.data()));
    values.resize(count);
    return values;
  }
  Result<std::vector<Descriptor>> GetParts(cudnnBackendAttributeName_t name,
                                           cudnnBackendDescriptorType_t type,
                                           size_t most) const;

  // Of an execution plan, with a variant pack.
  Status Execute(void* handle, const Descriptor& operands) const;

 private:
  Result<size_t> GetArray(cudnnBackendAttributeName_t name,
                          cudnnBackendAttributeType_t type, size_t most,
                          void* values) const;

  std::vector<Descriptor> parts_;
  std::shared_ptr<void> raw_;
  Status status_;
};

}  // namespace tenon::cuda::cudnn

#endif  // TENON_OPS_CUDA_CUDNN_BACKEND_H_
