// Memory straight from the system, in whole pages.

#ifndef TENON_RUNTIME_PLATFORM_PAGES_H_
#define TENON_RUNTIME_PLATFORM_PAGES_H_

#include <cstddef>
#include <cstdint>
#include <span>

namespace tenon {

using Pages = std::span<std::byte>;

inline constexpr size_t kHugePage = size_t{2} << 20;

size_t PageSize();

// Both give zeros, or nothing if there is no such memory. Only the pages that
// are written count against the process.
//
// For memory that will be filled: it starts on a huge page, and takes those.
Pages MapHugePages(size_t bytes);
// For memory that will keep holes, which huge pages would fill.
Pages MapSparsePages(size_t bytes);

// Both take the faults of untouched memory from MapHugePages at once.
//
// Returns the microseconds of processor time that it took.
int64_t FaultInHugePage(std::byte* start);
// The system may join these into huge pages later.
void FaultInSmallPages(Pages pages);

// Any whole pages of a mapping, or none.
void UnmapPages(Pages pages);

// The next two are advice, about the pages that lie wholly within `memory`.
//
// Huge pages take fewer faults to fill, and fewer misses to translate.
void PreferHugePages(std::span<std::byte> memory);
// The contents are not needed any more.
void DiscardPages(std::span<std::byte> memory);

// Returns the pages that malloc holds free. It walks the whole heap.
void TrimHeap();

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_PAGES_H_
