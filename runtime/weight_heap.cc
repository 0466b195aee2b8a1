#include "runtime/weight_heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/allocation_failure.h"

#include "runtime/shape.h"

namespace tenon {
namespace {

using Range = std::span<std::byte>;

// Only the pages that are written count against the process.
constexpr size_t kRegionBytes = 32 * kHugePage;

#if __has_feature(address_sanitizer)
// The sanitizer watches only the bounds of what malloc gives.
constexpr size_t kFewestBytes = SIZE_MAX;
#else
// With fewer, too much of the last page would be lost.
constexpr size_t kFewestBytes = size_t{32} << 10;
#endif

thread_local WeightHeap* current = nullptr;

void Unmap(Range range) {
  if (!range.empty()) munmap(range.data(), range.size());
}

// Empty if there is no such memory.
Range MapHugePages(size_t bytes) {
  size_t space = bytes + kHugePage;
  void* start = mmap(nullptr, space, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return {};
  const Range whole(static_cast<std::byte*>(start), space);
  std::align(kHugePage, bytes, start, space);
  Unmap(whole.first(whole.size() - space));
  Unmap(whole.last(space - bytes));
  madvise(start, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(start), bytes};
}

Range CutFront(Range& range, size_t bytes) {
  return std::exchange(range, range.subspan(bytes)).first(bytes);
}

}  // namespace

// Only the heap's own thread touches this.
class WeightHeap::Pages {
 public:
  // Empty if there is no such memory.
  Range Take(size_t bytes) {
    Range* best = nullptr;
    for (Range& range : spare_) {
      if (range.size() >= bytes &&
          (best == nullptr || range.size() < best->size()))
        best = &range;
    }
    if (best != nullptr) return CutFront(*best, bytes);
    // What is about to raise the peak should not have idle pages under it.
    if (bytes >= kRegionBytes / 4) UnmapSpare();
    if (fresh_.size() < bytes) {
      Unmap(fresh_);
      fresh_ = MapHugePages(RoundUp(bytes, kRegionBytes));
    }
    return fresh_.empty() ? Range() : CutFront(fresh_, bytes);
  }

  void Give(Range range) {
    spare_.reserve(spare_.size() + 1);
    std::erase_if(spare_, [&](Range other) {
      const bool before = other.data() + other.size() == range.data();
      const bool touches =
          before || range.data() + range.size() == other.data();
      if (touches)
        range = {before ? other.data() : range.data(),
                 other.size() + range.size()};
      return touches || other.empty();
    });
    spare_.push_back(range);
  }

  void Close() {
    UnmapSpare();
    Unmap(std::exchange(fresh_, {}));
  }

 private:
  void UnmapSpare() { std::ranges::for_each(std::exchange(spare_, {}), Unmap); }

  std::vector<Range> spare_;
  Range fresh_;
};

WeightHeap::WeightHeap()
    : pages_(std::make_unique<Pages>()), outer_(std::exchange(current, this)) {}

WeightHeap::~WeightHeap() {
  pages_->Close();
  current = outer_;
}

Result<Buffer> WeightHeap::Allocate(size_t bytes) {
  if (current == nullptr || bytes < kFewestBytes || bytes > SIZE_MAX / 4)
    return Host().Allocate(bytes);
  const Range range =
      current->pages_->Take(RoundUp(bytes, sysconf(_SC_PAGESIZE)));
  if (range.empty()) return Host().Allocate(bytes);
  return Buffer(range.data(), [range](std::byte* /*start*/) {
    if (current == nullptr ||
        !FindsMemory([&] { current->pages_->Give(range); }))
      Unmap(range);
  });
}

}  // namespace tenon
