#include "runtime/executor/recycler.h"

#include <cstdint>
#include <utility>

#include "runtime/memory_budget.h"
#include "runtime/platform/pages.h"

namespace tenon {

namespace {

// Dropping a copy orders what follows after the last user's accesses.
bool IsFree(const Buffer& memory) {
  return memory.use_count() == 1 && Buffer(memory) != nullptr;
}

}  // namespace

Result<Buffer> Recycler::Allocate(size_t bytes, const Device& device) {
  if ((bytes < kFewestBytes && &device == &Host()) || bytes > SIZE_MAX / 2 ||
      MemoryBudget::IsInForce())
    return device.Allocate(bytes);
  // The second is the one that was handed out last.
  if (blocks_[1].memory.use_count() != 1) std::swap(blocks_[0], blocks_[1]);
  Block& block = blocks_[1];
  const bool is_free = IsFree(block.memory);
  if (!is_free || bytes > block.bytes || bytes < block.bytes / 2) {
    // An output that grows, as a cache does, is likely to go on.
    const size_t room =
        is_free && bytes > block.bytes ? bytes + bytes / 8 : bytes;
    block = {};
    TENON_ASSIGN(block.memory, device.Allocate(room));
    block.bytes = room;
  }
  return Buffer(block.memory.get(),
                [held = block.memory](std::byte* /*start*/) {});
}

void Recycler::Release() {
  for (Block& block : blocks_) {
    if (IsFree(block.memory)) DiscardPages({block.memory.get(), block.bytes});
    block = {};
  }
}

}  // namespace tenon
