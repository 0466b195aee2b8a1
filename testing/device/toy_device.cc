#include "testing/device/toy_device.h"

#include <sys/mman.h>

#include <algorithm>
#include <iterator>

namespace tenon::toy {

Result<Buffer> ToyDevice::Allocate(size_t bytes) const {
  if (bytes > capacity_ - bytes_in_use_) {
    return OutOfMemory("the toy device has no room for ", bytes, " bytes");
  }
  // One byte more gives an empty block an address too.
  void* const pages =
      mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return OutOfMemory("cannot map ", bytes, " bytes");
  const std::shared_ptr<std::byte[]> contents(new std::byte[bytes]);
  std::fill_n(contents.get(), bytes, std::byte{0xFF});
  blocks_[reinterpret_cast<uintptr_t>(pages)] = {bytes, contents};
  bytes_in_use_ += bytes;
  return Buffer(static_cast<std::byte*>(pages),
                [this, bytes](std::byte* start) {
                  blocks_.erase(reinterpret_cast<uintptr_t>(start));
                  bytes_in_use_ -= bytes;
                  munmap(start, bytes + 1);
                });
}

Result<std::unique_ptr<Stream>> ToyDevice::CreateStream() const {
  return std::make_unique<ToyStream>(*this);
}

Status ToyStream::Copy(void* target, const Device& target_device,
                       const void* source, const Device& source_device,
                       size_t bytes) {
  if (bytes == 0) return Ok();
  const bool from_host = &source_device == &Host();
  std::shared_ptr<std::byte[]> from;
  if (from_host) {
    from.reset(new std::byte[bytes]);
    std::copy_n(static_cast<const std::byte*>(source), bytes, from.get());
  } else {
    TENON_ASSIGN(from, ReachBytes(source, bytes));
  }

  if (&target_device == &Host()) {
    if (!from_host) {
      TENON_TRY(Synchronize());
      device_.counters_.downloaded_bytes += bytes;
    }
    std::copy_n(from.get(), bytes, static_cast<std::byte*>(target));
    return Ok();
  }
  TENON_ASSIGN(const auto to, ReachBytes(target, bytes));
  if (from_host) device_.counters_.uploaded_bytes += bytes;
  queue_.emplace_back([=] { std::copy_n(from.get(), bytes, to.get()); });
  return Ok();
}

Status ToyStream::Synchronize() {
  for (const std::function<void()>& work : std::exchange(queue_, {})) work();
  return Ok();
}

void ToyStream::Launch(std::function<void()> work) {
  ++device_.counters_.launches;
  queue_.push_back(std::move(work));
}

Result<std::shared_ptr<std::byte[]>> ToyStream::ReachBytes(const void* address,
                                                           size_t bytes) const {
  if (bytes == 0) return nullptr;
  const auto start = reinterpret_cast<uintptr_t>(address);
  const auto after = device_.blocks_.upper_bound(start);
  if (after != device_.blocks_.begin()) {
    const auto& [base, block] = *std::prev(after);
    if (start - base + bytes <= block.bytes) {
      return std::shared_ptr<std::byte[]>(
          block.contents, block.contents.get() + (start - base));
    }
  }
  return Internal(bytes, " bytes at ", start, " are not on the toy device");
}

}  // namespace tenon::toy
