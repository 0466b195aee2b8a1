#include "runtime/platform/pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ctime>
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

int64_t ThreadMicroseconds() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000 + time.tv_nsec / 1000;
}

void Touch(std::byte* untouched) {
  *static_cast<volatile std::byte*>(untouched) = std::byte{0};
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

int64_t FaultInHugePage(std::byte* start) {
  const int64_t before = ThreadMicroseconds();
  Touch(start);
  return ThreadMicroseconds() - before;
}

void FaultInSmallPages(Pages pages) {
  // MADV_POPULATE_WRITE, from Linux 5.14, which older headers lack.
  constexpr int kPopulate = 23;
  madvise(pages.data(), pages.size(), MADV_NOHUGEPAGE);
  if (madvise(pages.data(), pages.size(), kPopulate) != 0) {
    for (size_t at = 0; at < pages.size(); at += PageSize()) Touch(&pages[at]);
  }
  PreferHugePages(pages);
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
