#include "runtime/platform/pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace tenon {
namespace {

Pages Map(size_t bytes, int flags) {
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (start == MAP_FAILED) return {};
  return {static_cast<std::byte*>(start), bytes};
}

void Advise(std::span<std::byte> memory, size_t page, int advice) {
  void* start = memory.data();
  size_t bytes = memory.size();
  if (std::align(page, page, start, bytes) != nullptr)
    madvise(start, bytes / page * page, advice);
}

}  // namespace

size_t PageSize() { return sysconf(_SC_PAGESIZE); }

Pages MapHugePages(size_t bytes) {
  const Pages whole = Map(bytes + kHugePage, 0);
  if (whole.empty()) return {};
  void* start = whole.data();
  size_t space = whole.size();
  std::align(kHugePage, bytes, start, space);
  UnmapPages(whole.first(whole.size() - space));
  UnmapPages(whole.last(space - bytes));
  const Pages pages(static_cast<std::byte*>(start), bytes);
  PreferHugePages(pages);
  return pages;
}

Pages MapSparsePages(size_t bytes) {
  const Pages pages = Map(bytes, MAP_NORESERVE);
  if (!pages.empty()) madvise(pages.data(), bytes, MADV_NOHUGEPAGE);
  return pages;
}

void UnmapPages(Pages pages) {
  if (!pages.empty()) munmap(pages.data(), pages.size());
}

void PreferHugePages(std::span<std::byte> memory) {
  Advise(memory, kHugePage, MADV_HUGEPAGE);
}

void DiscardPages(std::span<std::byte> memory) {
  Advise(memory, PageSize(), MADV_DONTNEED);
}

void TrimHeap() { malloc_trim(0); }

}  // namespace tenon
