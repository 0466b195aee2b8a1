// Memory for one value, run after run. malloc may return a large block to the
// system, and then each run would pay for new pages. On a device, work can be
// replayed only if its addresses repeat.

#ifndef TENON_RUNTIME_EXECUTOR_RECYCLER_H_
#define TENON_RUNTIME_EXECUTOR_RECYCLER_H_

#include <cstddef>

#include "runtime/base/status.h"
#include "runtime/device.h"

namespace tenon {

class Recycler {
 public:
  // Smaller blocks on the host are left to malloc.
  static constexpr size_t kFewestBytes = size_t{64} << 10;

  // The buffer is the caller's alone, and may outlive this. `device` is the
  // same in every call.
  Result<Buffer> Allocate(size_t bytes, const Device& device = Host());

  // As Arena::Release, for blocks on the host. One that a caller still holds is
  // freed when it lets go.
  void Release();

 private:
  struct Block {
    Buffer memory;
    size_t bytes = 0;
  };

  // A caller often holds one result until it has the next.
  Block blocks_[2];
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_RECYCLER_H_
