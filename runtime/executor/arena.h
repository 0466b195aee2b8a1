// One block of memory that the short-lived values of a run share.

#ifndef TENON_RUNTIME_EXECUTOR_ARENA_H_
#define TENON_RUNTIME_EXECUTOR_ARENA_H_

#include <cstddef>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/memory_budget.h"

namespace tenon {

// Gives out offsets so that no two blocks that are alive at once overlap. It
// looks only at the live blocks, so a new plan after a change of shape is
// cheap.
class ArenaPlanner {
 public:
  // Places a block that lives from step `now` to step `last_use`, both
  // included, in the smallest gap that holds it. `now` never goes down.
  size_t Place(size_t bytes, size_t now, size_t last_use);

  // Lets the block at `offset` live on, for a value that overwrites it.
  void Extend(size_t offset, size_t last_use);

  size_t bytes() const { return bytes_; }

 private:
  struct Block {
    size_t begin;
    size_t end;
    size_t last_use;
  };

  std::vector<Block> live_;  // By address.
  size_t bytes_ = 0;
};

class Arena {
 public:
  // Makes room for `bytes`. Contents do not survive growth.
  Status Reserve(const Device& device, size_t bytes);

  // Returns the pages of an arena on the host to the system. `free` alone may
  // keep them for the thread that took them.
  void Release();

  std::byte* at(size_t offset) const { return buffer_.get() + offset; }

 private:
  MemoryBudget::Claim claim_;
  Buffer buffer_;
  size_t capacity_ = 0;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_ARENA_H_
