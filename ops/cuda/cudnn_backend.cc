#include "ops/cuda/cudnn_backend.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ops/cuda/shared_library.h"

namespace tenon::cuda::cudnn {
namespace {

struct Cudnn {
  SharedLibrary library{"libcudnn.so.9"};
  TENON_IMPORT(create, cudnnCreate);
  TENON_IMPORT(destroy, cudnnDestroy);
  TENON_IMPORT(set_stream, cudnnSetStream);
  TENON_IMPORT(get_error_string, cudnnGetErrorString);
  TENON_IMPORT(get_last_error_string, cudnnGetLastErrorString);
  TENON_IMPORT(create_descriptor, cudnnBackendCreateDescriptor);
  TENON_IMPORT(destroy_descriptor, cudnnBackendDestroyDescriptor);
  TENON_IMPORT(set_attribute, cudnnBackendSetAttribute);
  TENON_IMPORT(get_attribute, cudnnBackendGetAttribute);
  TENON_IMPORT(finalize, cudnnBackendFinalize);
  TENON_IMPORT(execute, cudnnBackendExecute);
};

const Cudnn& Api() {
  static const auto* const cudnn = new Cudnn;
  return *cudnn;
}

StatusCode CodeOf(cudnnStatus_t result) {
  switch (result) {
    case CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED:
    case CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED:
      return StatusCode::kOutOfMemory;
    // These are numbered as refusals, but the installation is at fault.
    case CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER:
    case CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDART:
    case CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING:
    case CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE:
      return StatusCode::kInternal;
    default:
      return CUDNN_STATUS_CATEGORY(result) == CUDNN_STATUS_NOT_SUPPORTED
                 ? kRefused
                 : StatusCode::kInternal;
  }
}

Status Check(cudnnStatus_t result) {
  if (result == CUDNN_STATUS_SUCCESS) return Ok();
  std::array<char, 512> reason = {};
  Api().get_last_error_string(reason.data(), reason.size() - 1);
  return {CodeOf(result),
          StrCat("cuDNN failed: ", Api().get_error_string(result),
                 reason[0] != 0 ? ": " : "", reason.data())};
}

}  // namespace

Result<std::shared_ptr<void>> HandleOf(LibraryStream& stream) {
  if (stream.cudnn != nullptr) return stream.cudnn;
  TENON_TRY(Api().library.status());
  cudnnHandle_t handle = nullptr;
  TENON_TRY(Check(Api().create(&handle)));
  std::shared_ptr<void> owner(handle, Api().destroy);
  TENON_TRY(Check(
      Api().set_stream(handle, static_cast<cudaStream_t>(stream.handle))));
  return stream.cudnn = std::move(owner);
}

Descriptor::Descriptor(cudnnBackendDescriptorType_t type) {
  cudnnBackendDescriptor_t raw = nullptr;
  status_ = Check(Api().create_descriptor(type, &raw));
  if (status_.ok()) raw_.reset(raw, Api().destroy_descriptor);
}

Descriptor& Descriptor::Set(cudnnBackendAttributeName_t name,
                            std::span<const Descriptor> parts) {
  std::vector<cudnnBackendDescriptor_t> raws;
  for (const Descriptor& part : parts) {
    if (status_.ok()) status_ = part.status_;
    raws.push_back(part.raw_.get());
    parts_.push_back(part);
  }
  return SetArray(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, raws.size(),
                  raws.data());
}

Descriptor& Descriptor::SetArray(cudnnBackendAttributeName_t name,
                                 cudnnBackendAttributeType_t type, size_t count,
                                 const void* values) {
  if (status_.ok())
    status_ = Check(Api().set_attribute(raw_.get(), name, type,
                                        static_cast<int64_t>(count), values));
  return *this;
}

Descriptor& Descriptor::Finalize() {
  if (status_.ok()) status_ = Check(Api().finalize(raw_.get()));
  return *this;
}

Result<size_t> Descriptor::GetArray(cudnnBackendAttributeName_t name,
                                    cudnnBackendAttributeType_t type,
                                    size_t most, void* values) const {
  TENON_TRY(status_);
  int64_t count = 0;
  TENON_TRY(Check(Api().get_attribute(
      raw_.get(), name, type, static_cast<int64_t>(most), &count, values)));
  return std::min<size_t>(count, most);
}

Result<std::vector<Descriptor>> Descriptor::GetParts(
    cudnnBackendAttributeName_t name, cudnnBackendDescriptorType_t type,
    size_t most) const {
  std::vector<Descriptor> parts;
  std::vector<cudnnBackendDescriptor_t> raws;
  for (size_t i = 0; i < most; ++i) {
    Descriptor& part = parts.emplace_back(type);
    TENON_TRY(part.status_);
    raws.push_back(part.raw_.get());
  }
  TENON_ASSIGN(const size_t count, GetArray(name, CUDNN_TYPE_BACKEND_DESCRIPTOR,
                                            most, raws.data()));
  parts.erase(parts.begin() + static_cast<ptrdiff_t>(count), parts.end());
  for (Descriptor& part : parts) part.parts_.push_back(*this);
  return parts;
}

Status Descriptor::Execute(void* handle, const Descriptor& operands) const {
  TENON_TRY(operands.status_);
  return Check(Api().execute(static_cast<cudnnHandle_t>(handle), raw_.get(),
                             operands.raw_.get()));
}

}  // namespace tenon::cuda::cudnn
