// Where tensors live and kernels run. The host is one device; an accelerator
// with memory of its own is another.

#ifndef TENON_RUNTIME_DEVICE_H_
#define TENON_RUNTIME_DEVICE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"

namespace tenon {

class Device;

// Every allocation starts on a cache line.
inline constexpr size_t kAlignment = 64;

// Counts of bytes are uint64_t until they are allocated, so that a 32-bit
// program can refuse one that its size_t would cut.
inline constexpr bool kIs32Bit = sizeof(size_t) < sizeof(uint64_t);

template <typename T>
constexpr uint64_t ArrayBytes(int64_t count) {
  return count * sizeof(T);
}

// An error if a 32-bit program cannot have a block of so many bytes.
Status CheckAddressable(uint64_t bytes);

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

  // They bracket each run, on its thread. End follows even a failed Begin.
  virtual Status Begin() { return Ok(); }
  virtual void End() {}

  // Names some steps, and all that decides the work which they queue.
  struct CaptureKey {
    const void* steps;
    uint64_t plans;
    const std::byte* arena;
  };

  // Calls `run(true)`, which queues a range's work and neither waits,
  // allocates nor touches the host's memory. A stream that has recorded the
  // same work may queue that, and call `run(false)`.
  virtual Status Repeat(const CaptureKey& key,
                        FunctionRef<Status(bool queue)> run) {
    return run(true);
  }
};

class Allocator {
 public:
  virtual Result<Buffer> Allocate(uint64_t bytes) const = 0;

 protected:
  ~Allocator() = default;
};

// A device outlives every buffer and stream that it made. It does not hand out
// a freed buffer again before the work that was queued on it has run.
class Device : public Allocator {
 public:
  // The name under which specs list this device's kernels, such as "cpu".
  virtual std::string_view backend() const = 0;

  virtual Result<std::unique_ptr<Stream>> CreateStream() const = 0;

  // Waits for the work on every stream of the process, other libraries' too.
  virtual Status Synchronize() const { return Ok(); }

 protected:
  ~Device() = default;
};

const Device& Host();

}  // namespace tenon

#endif  // TENON_RUNTIME_DEVICE_H_
