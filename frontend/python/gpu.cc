#include "frontend/python/gpu.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "frontend/python/calls.h"
#include "frontend/python/dlpack.h"
#include "ops/core/linked_ops.h"
#include "runtime/value.h"

namespace tenon {
namespace {

using GpuArray = nb::ndarray<nb::ro, nb::device::cuda, nb::c_contig>;

const Device& Gpu() { return *ValueOrRaise(OpenLinkedGpu(/*tf32=*/false)); }

Value Import(const GpuArray& array) {
  if (array.device_id() != 0)
    throw nb::value_error("Tenon runs on GPU 0, and this tensor is on another");
  Tensor tensor = Tensor::Borrow(
      FromDlpackType(array.dtype()),
      Shape(std::span(array.shape_ptr(), array.ndim())), array.data(), Gpu());
  // The deleter holds the producer's tensor.
  tensor.Bind(tensor.raw(), Buffer(nullptr, [array](std::byte* /*none*/) {}));
  return tensor;
}

// A consumer may drop an exported tensor while its streams have yet to read it,
// and DLPack does not tell which streams those are. So the memory is held until
// the whole GPU has been waited for, which many small tensors do together. The
// GIL guards this.
struct DroppedExports {
  std::vector<Buffer> buffers;
  size_t bytes = 0;
};
[[clang::no_destroy]] constinit DroppedExports dropped;

Status WaitForGpu(const Device& gpu) {
  DroppedExports earlier = std::exchange(dropped, {});
  const Status waited = [&] {
    const ReleasedGil unlocked;
    return gpu.Synchronize();
  }();
  if (!waited.ok()) {
    dropped.buffers.insert(dropped.buffers.end(), earlier.buffers.begin(),
                           earlier.buffers.end());
    dropped.bytes += earlier.bytes;
  }
  return waited;
}

void DropExport(void* exported) noexcept {
  constexpr size_t kMostBytes = size_t{64} << 20, kMostBuffers = 256;
  const std::unique_ptr<Tensor> tensor(static_cast<Tensor*>(exported));
  if (tensor->owner() == nullptr) return;  // The memory is another library's.
  dropped.buffers.push_back(tensor->owner());
  dropped.bytes += tensor->bytes();
  // After a failure, the next one tries again.
  if (dropped.bytes > kMostBytes || dropped.buffers.size() > kMostBuffers)
    static_cast<void>(WaitForGpu(tensor->device()));
}

nb::ndarray<> Export(Value& value) {
  Tensor& tensor = value.tensor();
  if (DlpackType(tensor.type()).lanes == 0)
    throw nb::buffer_error("DLPack has no type for this tensor's elements");
  const std::vector<size_t> shape(tensor.shape().begin(), tensor.shape().end());
  return {tensor.mutable_raw(),
          shape.size(),
          shape.data(),
          nb::capsule(new Tensor(tensor), DropExport),
          nullptr,
          DlpackType(tensor.type()),
          nb::device::cuda::value,
          0};
}

// The tensors have the same number of bytes.
Result<bool> CopyAndWait(const Tensor& source, Tensor& target,
                         const Device& gpu) {
  // Making a stream takes far longer than a small copy does.
  thread_local std::unique_ptr<Stream> stream;
  if (stream == nullptr) {
    TENON_ASSIGN(stream, gpu.CreateStream());
  }
  Status status = stream->Begin();
  if (status.ok())
    status = stream->Copy(target.mutable_raw(), target.device(), source.raw(),
                          source.device(), source.bytes());
  const Status drained = stream->Synchronize();
  stream->End();
  TENON_TRY(status);
  TENON_TRY(drained);
  return true;
}

}  // namespace

void DefineGpu(nb::module_& module) {
  module.def("has_gpu_kernels", HasLinkedGpu);
  module.def("is_on_gpu", [](const Value& value) {
    return &value.tensor().device() != &Host();
  });
  module.def("gpu_address", [](const Value& value) {
    return reinterpret_cast<uintptr_t>(value.tensor().raw());
  });
  module.def("gpu_allocate",
             [](uint8_t type, const std::vector<int64_t>& shape) -> Value {
               return ValueOrRaise(
                   Tensor::Allocate(ElementType{type}, Shape(shape), Gpu()));
             });
  module.def("gpu_borrow",
             [](uint8_t type, const std::vector<int64_t>& shape,
                uintptr_t address) -> Value {
               return Tensor::Borrow(ElementType{type}, Shape(shape),
                                     reinterpret_cast<const void*>(address),
                                     Gpu());
             });
  module.def("gpu_import", Import, nb::arg().noconvert());
  module.def("gpu_export", Export, nb::rv_policy::reference);
  module.def("gpu_synchronize", [] {
    if (const Status waited = WaitForGpu(Gpu()); !waited.ok()) Raise(waited);
  });
  module.def("gpu_copy", [](const Value& source, Value& target) {
    if (source.tensor().bytes() != target.tensor().bytes())
      throw nb::value_error("the tensors differ in size");
    const Device& gpu = Gpu();
    CallUnlocked(
        [&] { return CopyAndWait(source.tensor(), target.tensor(), gpu); });
  });
}

}  // namespace tenon
