// A pretend accelerator, which holds the engine to the rules of a real one.
// Host code that touches its memory crashes, new memory holds NaNs, and nothing
// runs before the host waits for it. It serves one thread at a time.

#ifndef TENON_TESTING_DEVICE_TOY_DEVICE_H_
#define TENON_TESTING_DEVICE_TOY_DEVICE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::toy {

class ToyDevice final : public Device {
 public:
  struct Counters {
    size_t uploaded_bytes = 0;
    size_t downloaded_bytes = 0;
    int launches = 0;
  };

  explicit ToyDevice(size_t capacity = SIZE_MAX) : capacity_(capacity) {}

  std::string_view backend() const override { return "toy"; }
  Result<Buffer> Allocate(size_t bytes) const override;
  Result<std::unique_ptr<Stream>> CreateStream() const override;

  size_t bytes_in_use() const { return bytes_in_use_; }
  // What has happened since the last call.
  Counters TakeCounters() { return std::exchange(counters_, {}); }

 private:
  friend class ToyStream;

  // An address is in pages that nobody may read. The bytes are kept elsewhere.
  struct Block {
    size_t bytes;
    std::shared_ptr<std::byte[]> contents;
  };

  size_t capacity_;
  mutable size_t bytes_in_use_ = 0;
  mutable std::map<uintptr_t, Block> blocks_;
  mutable Counters counters_;
};

class ToyStream final : public Stream {
 public:
  explicit ToyStream(const ToyDevice& device) : device_(device) {}

  Status Copy(void* target, const Device& target_device, const void* source,
              const Device& source_device, size_t bytes) override;
  Status Synchronize() override;

  // What launched work reads and writes in place of device memory, which must
  // lie within one allocation. It outlives the buffer, as queued work must.
  template <typename T>
  Result<std::shared_ptr<T[]>> Reach(const void* address, size_t count) const {
    TENON_ASSIGN(const auto bytes, ReachBytes(address, count * sizeof(T)));
    return std::reinterpret_pointer_cast<T[]>(bytes);
  }
  template <typename T>
  Result<std::shared_ptr<T[]>> Reach(const Tensor& tensor) const {
    return Reach<T>(tensor.raw(), tensor.size());
  }

  void Launch(std::function<void()> work);

 private:
  Result<std::shared_ptr<std::byte[]>> ReachBytes(const void* address,
                                                  size_t bytes) const;

  const ToyDevice& device_;
  std::vector<std::function<void()>> queue_;
};

}  // namespace tenon::toy

#endif  // TENON_TESTING_DEVICE_TOY_DEVICE_H_
