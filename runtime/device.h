// Where tensors live and kernels run. The host is one device; an accelerator
// with memory of its own is another.

#ifndef TENON_RUNTIME_DEVICE_H_
#define TENON_RUNTIME_DEVICE_H_

#include <cstddef>
#include <memory>
#include <string_view>

#include "runtime/status.h"

namespace tenon {

class Device;

// Every allocation starts on a cache line.
inline constexpr size_t kAlignment = 64;

// Memory that is freed with its last owner.
using Buffer = std::shared_ptr<std::byte>;

// A queue of work on one device. Work runs in order, and may finish after the
// call that queued it returns.
class Stream {
 public:
  virtual ~Stream() = default;

  // Each side is on the host or on this stream's device. When this returns, the
  // host's side is complete: a source may be reused and a target read.
  virtual Status Copy(void* target, const Device& target_device,
                      const void* source, const Device& source_device,
                      size_t bytes) = 0;

  // Waits until all queued work has run.
  virtual Status Synchronize() = 0;
};

// A device outlives every buffer and stream that it made.
class Device {
 public:
  // The name under which specs list this device's kernels, such as "cpu".
  virtual std::string_view backend() const = 0;

  // The device's pool. A freed buffer is not handed out again before the work
  // that was queued on it has run.
  virtual Result<Buffer> Allocate(size_t bytes) const = 0;

  virtual Result<std::unique_ptr<Stream>> CreateStream() const = 0;

 protected:
  ~Device() = default;
};

const Device& Host();

}  // namespace tenon

#endif  // TENON_RUNTIME_DEVICE_H_
