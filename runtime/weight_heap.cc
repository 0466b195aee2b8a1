#include "runtime/weight_heap.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/base/allocation_failure.h"

#include "runtime/base/shape.h"
#include "runtime/platform/pages.h"

namespace tenon {
namespace {

// Only the pages that are written count against the process.
constexpr size_t kRegionBytes = 32 * kHugePage;

// A huge page takes a tenth of a millisecond, and as many small ones half of
// one. But it takes several if the system must compact its memory first, or if
// a virtual machine has lent its free huge pages back to its host. Runs gain
// only a percent or two from huge pages, so small ones then serve for a while.
constexpr int64_t kSlowMicroseconds = 1500;
constexpr size_t kSmallAfterSlow = 31 * kHugePage;

#if __has_feature(address_sanitizer)
// The sanitizer watches only the bounds of what malloc gives.
constexpr size_t kFewestPages = SIZE_MAX;
#else
// With fewer, too much of the last page would be lost.
constexpr size_t kFewestPages = 8;
#endif

Pages CutFront(Pages& range, size_t bytes) {
  return std::exchange(range, range.subspan(bytes)).first(bytes);
}

}  // namespace

class WeightHeap::Regions {
 public:
  // Empty if there is no such memory.
  Pages Take(size_t bytes) {
    Pages* best = nullptr;
    for (Pages& range : spare_) {
      if (range.size() >= bytes &&
          (best == nullptr || range.size() < best->size()))
        best = &range;
    }
    if (best != nullptr) return CutFront(*best, bytes);
    // What is about to raise the peak should not have idle pages under it.
    if (bytes >= kRegionBytes / 4) UnmapSpare();
    if (fresh_.size() < bytes) {
      UnmapPages(fresh_);
      untouched_ = fresh_ = MapHugePages(RoundUp(bytes, kRegionBytes));
    }
    if (fresh_.empty()) return {};
    const Pages range = CutFront(fresh_, bytes);
    while (untouched_.size() > fresh_.size())
      FaultIn(CutFront(untouched_, kHugePage));
    return range;
  }

  void Give(Pages range) {
    spare_.reserve(spare_.size() + 1);
    std::erase_if(spare_, [&](Pages other) {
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

  ~Regions() {
    UnmapSpare();
    UnmapPages(fresh_);
  }

 private:
  void FaultIn(Pages huge_page) {
    if (small_bytes_left_ > 0) {
      FaultInSmallPages(huge_page);
      small_bytes_left_ -= huge_page.size();
    } else if (FaultInHugePage(huge_page.data()) > kSlowMicroseconds) {
      small_bytes_left_ = kSmallAfterSlow;
    }
  }

  void UnmapSpare() {
    std::ranges::for_each(std::exchange(spare_, {}), UnmapPages);
  }

  std::vector<Pages> spare_;
  Pages fresh_;
  Pages untouched_;  // The whole huge pages at the end of `fresh_`.
  size_t small_bytes_left_ = 0;
};

WeightHeap::WeightHeap() : regions_(std::make_shared<Regions>()) {}

Result<Buffer> WeightHeap::Allocate(uint64_t bytes) const {
  if (bytes / PageSize() < kFewestPages || bytes > SIZE_MAX / 4)
    return Host().Allocate(bytes);
  const Pages range = regions_->Take(RoundUp(bytes, PageSize()));
  if (range.empty()) return Host().Allocate(bytes);
  return Buffer(range.data(), [range, home = std::weak_ptr(regions_)](
                                  std::byte* /*start*/) {
    const std::shared_ptr<Regions> regions = home.lock();
    if (regions == nullptr || !FindsMemory([&] { regions->Give(range); }))
      UnmapPages(range);
  });
}

}  // namespace tenon
