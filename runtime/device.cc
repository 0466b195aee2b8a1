#include "runtime/device.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace tenon {
namespace {

// They take fewer faults to fill, and fewer misses to translate. It is only
// advice, so a refusal does not matter.
void AskForHugePages(void* block, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

class HostStream final : public Stream {
 public:
  Status Copy(void* target, const Device& /*target_device*/, const void* source,
              const Device& /*source_device*/, size_t bytes) override {
    if (bytes > 0) std::memcpy(target, source, bytes);
    return Ok();
  }

  Status Synchronize() override { return Ok(); }
};

class HostDevice final : public Device {
 public:
  std::string_view backend() const override { return "cpu"; }

  // Aligns within a plain malloc block. glibc's aligned_alloc splits blocks in
  // a way that keeps a freed one from serving the same request again.
  Result<Buffer> Allocate(size_t bytes) const override {
    size_t space = bytes + kAlignment;
    void* const block = space > bytes ? std::malloc(space) : nullptr;
    if (block == nullptr) {
      return OutOfMemory("cannot allocate ", bytes, " bytes");
    }
    AskForHugePages(block, space);
    void* start = block;
    std::align(kAlignment, bytes, start, space);
    return Buffer(static_cast<std::byte*>(start),
                  [block](std::byte* /*start*/) { std::free(block); });
  }

  Result<std::unique_ptr<Stream>> CreateStream() const override {
    return std::make_unique<HostStream>();
  }
};

constexpr HostDevice kHost;

}  // namespace

const Device& Host() { return kHost; }

}  // namespace tenon
