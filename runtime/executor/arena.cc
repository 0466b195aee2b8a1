#include "runtime/executor/arena.h"

#include <algorithm>
#include <cstdint>

#include "runtime/base/shape.h"
#include "runtime/platform/pages.h"

namespace tenon {

size_t ArenaPlanner::Place(size_t bytes, size_t now, size_t last_use) {
  // Even an empty block takes room, so that an offset names one block.
  bytes =
      RoundUp(std::max<int64_t>(static_cast<int64_t>(bytes), 1), kAlignment);
  std::erase_if(live_,
                [&](const Block& block) { return block.last_use < now; });

  auto best = live_.end();
  size_t best_gap = SIZE_MAX;
  size_t previous_end = 0;
  for (auto block = live_.begin(); block != live_.end(); ++block) {
    const size_t gap = block->begin - previous_end;
    if (gap >= bytes && gap < best_gap) {
      best = block;
      best_gap = gap;
    }
    previous_end = block->end;
  }
  const size_t offset = best == live_.begin() ? 0 : (best - 1)->end;
  // The total sticks at a size that no allocation can meet, rather than wrap.
  const size_t end = std::min(offset + bytes, SIZE_MAX / 2);
  live_.insert(best, {offset, end, last_use});
  bytes_ = std::max(bytes_, end);
  return offset;
}

void ArenaPlanner::Extend(size_t offset, size_t last_use) {
  std::ranges::find(live_, offset, &Block::begin)->last_use = last_use;
}

Status Arena::Reserve(const Device& device, size_t bytes) {
  TENON_TRY(claim_.RaiseTo(bytes));
  if (bytes <= capacity_) return Ok();
  const MemoryBudget already_claimed(0);
  // Headroom on regrowth spares a decoder an allocation on every token.
  const size_t wanted = capacity_ == 0 ? bytes : bytes + bytes / 8;
  buffer_ = nullptr;
  capacity_ = 0;
  TENON_ASSIGN(buffer_, device.Allocate(wanted));
  capacity_ = wanted;
  return Ok();
}

void Arena::Release() {
  DiscardPages({buffer_.get(), capacity_});
  buffer_ = nullptr;
  capacity_ = 0;
}

}  // namespace tenon
