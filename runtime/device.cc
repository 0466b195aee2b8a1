#include "runtime/device.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/memory_budget.h"
#include "runtime/platform/pages.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif

namespace tenon {
namespace {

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
  Result<Buffer> Allocate(uint64_t bytes) const override {
    if constexpr (kIs32Bit) TENON_TRY(CheckAddressable(bytes));
    // With what it takes to keep track of a tensor, of which a sequence may
    // have many.
    constexpr size_t kOverhead = 256;
    MemoryBudget::Claim claim;
    TENON_TRY(claim.RaiseTo(std::max(bytes, bytes + kOverhead)));
    size_t space = bytes + kAlignment;
    void* const block = space > bytes ? std::malloc(space) : nullptr;
    if (block == nullptr) {
      return OutOfMemory("cannot allocate ", bytes, " bytes");
    }
    PreferHugePages({static_cast<std::byte*>(block), space});
    void* start = block;
    std::align(kAlignment, bytes, start, space);
#if __has_feature(address_sanitizer)
    __asan_poison_memory_region(block, bytes + kAlignment - space);
    __asan_poison_memory_region(static_cast<std::byte*>(start) + bytes,
                                space - bytes);
#endif
    return Buffer(static_cast<std::byte*>(start),
                  [block, claim = std::move(claim)](std::byte* /*start*/) {
                    std::free(block);
                  });
  }

  Result<std::unique_ptr<Stream>> CreateStream() const override {
    return std::make_unique<HostStream>();
  }
};

constexpr HostDevice kHost;

}  // namespace

Status CheckAddressable(uint64_t bytes) {
  // Differences of pointers then fit in 31 bits, and a sum of two sizes in 32.
  constexpr uint64_t kMostBytes = 2'000'000'000;
  if (bytes <= kMostBytes) return Ok();
  return OutOfMemory("cannot allocate ", bytes,
                     " bytes: a 32-bit program takes at most 2 GB at once");
}

const Device& Host() { return kHost; }

}  // namespace tenon
