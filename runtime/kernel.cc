#include "runtime/kernel.h"

namespace tenon {

void KernelSetup::MarkPacked(const Fact& input) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] == &input) packed.add(i);
  }
}

Result<Buffer> KernelSetup::Pack(const SmallVector<const Fact*>& sources,
                                 const PackFormat& format, uint64_t bytes,
                                 FunctionRef<void(std::byte*)> fill) const {
  return Pack(sources, format, [&] {
    Result<Buffer> buffer = allocator.Allocate(bytes);
    if (buffer.ok()) fill(buffer->get());
    return buffer;
  });
}

Result<Buffer> KernelSetup::Pack(const SmallVector<const Fact*>& sources,
                                 const PackFormat& format,
                                 FunctionRef<Result<Buffer>()> pack) const {
  for (const Fact* source : sources) {
    if (source != nullptr) MarkPacked(*source);
  }
  return packer.Pack(sources, format, pack);
}

}  // namespace tenon
