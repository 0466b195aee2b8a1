#include "ops/cuda/emulator/coprocessor.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <span>
#include <utility>

#include "ops/cuda/emulator/block.h"

namespace tenon::emulator {
namespace {

constexpr size_t kPage = 4096, kGpuAlignment = 256;
constexpr size_t kGpuAddresses = size_t{1} << 40, kGpuBytes = size_t{4} << 30,
                 kPinnedBytes = size_t{4} << 30;

size_t RoundUp(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

std::span<std::byte> MapRegion(size_t bytes, int access, int sharing) {
  void* const start = mmap(nullptr, bytes, access,
                           sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    std::perror("the emulator's memory");
    std::abort();
  }
  return {static_cast<std::byte*>(start), bytes};
}

template <typename Byte, typename Move>
bool MoveAll(int socket, Byte* bytes, size_t size, Move move) {
  while (size > 0) {
    const ssize_t moved = move(socket, bytes, size, MSG_NOSIGNAL);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes += moved;
    size -= moved;
  }
  return true;
}

// A block of the GPU's memory. What its pages have beside it is filled with
// canaries, since only a page can fault.
struct Allocation {
  // Unlike the block's own poison, so that a copy of that shows. Read as floats
  // of any size, both are NaNs.
  static std::byte CanaryAt(const std::byte* address) {
    return std::byte{0xFE} |
           std::byte(reinterpret_cast<uintptr_t>(address) % 2);
  }

  std::span<std::byte> before() const {
    return {std::max(pages.data(), block.data() - kGpuAlignment), block.data()};
  }
  std::span<std::byte> after() const {
    return {block.data() + block.size(), pages.data() + pages.size()};
  }

  void Poison() const {
    std::memset(pages.data(), 0xFF, pages.size());
    for (const std::span<std::byte> slack : {before(), after()}) {
      for (std::byte& each : slack) each = CanaryAt(&each);
    }
  }

  void CheckCanaries() const {
    for (const std::span<std::byte> slack : {before(), after()}) {
      for (const std::byte& each : slack) {
        if (each == CanaryAt(&each)) continue;
        std::fprintf(stderr, "a write at byte %td of a block of %zu\n",
                     &each - block.data(), block.size());
        std::abort();
      }
    }
  }

  std::span<std::byte> pages;
  std::span<std::byte> block;
};

// Those that are mapped, in the process that plays the GPU.
std::map<const void*, Allocation>& Mapped() {
  static std::map<const void*, Allocation> mapped;
  return mapped;
}

// A header with no function asks for an answer.
[[noreturn]] void Serve(int socket) {
  CommandHeader header;
  std::string bytes;
  while (
      MoveAll(socket, reinterpret_cast<char*>(&header), sizeof header, recv)) {
    bytes.resize(header.size);
    if (!MoveAll(socket, bytes.data(), bytes.size(), recv)) break;
    if (header.run != nullptr) {
      header.run(bytes);
    } else {
      // Copies and fills wait often, and the check takes time for each block.
      if (std::exchange(running.blocks, 0) > 0) {
        for (const auto& [start, each] : Mapped()) each.CheckCanaries();
      }
      MoveAll(socket, "!", 1, send);
    }
  }
  _exit(0);
}

struct Coprocessor {
  Coprocessor() {
    int ends[2];
    const pid_t child =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork()
                                                                      : -1;
    if (child < 0) {
      std::perror("the emulator's process");
      std::abort();
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) Serve(ends[1]);
    socket = ends[0];
  }

  const std::span<std::byte> gpu =
      MapRegion(kGpuAddresses, PROT_NONE, MAP_PRIVATE);
  const std::span<std::byte> pinned =
      MapRegion(kPinnedBytes, PROT_READ | PROT_WRITE, MAP_SHARED);
  int socket;

  std::mutex mutex;
  std::map<const void*, Allocation> allocations;  // Of either kind.
  size_t gpu_passed = kPage;
  size_t gpu_in_use = 0;
  size_t pinned_passed = 0;
  std::multimap<size_t, std::byte*> free_pinned;
};

// Blocks are freed as late as the destructors of static objects.
Coprocessor& coprocessor = *new Coprocessor;

bool Within(std::span<std::byte> region, const void* address) {
  return reinterpret_cast<uintptr_t>(address) -
             reinterpret_cast<uintptr_t>(region.data()) <
         region.size();
}

}  // namespace

bool Execute(const Commands& commands) {
  const std::scoped_lock lock(coprocessor.mutex);
  constexpr CommandHeader kEnd = {};
  char answer;
  return MoveAll(coprocessor.socket, commands.data(), commands.size(), send) &&
         MoveAll(coprocessor.socket, reinterpret_cast<const char*>(&kEnd),
                 sizeof kEnd, send) &&
         MoveAll(coprocessor.socket, &answer, 1, recv);
}

void* GpuBlock::Reserve(size_t bytes) {
  const std::scoped_lock lock(coprocessor.mutex);
  const size_t size = RoundUp(bytes, kPage);
  if (bytes > kGpuBytes || coprocessor.gpu_in_use + size > kGpuBytes ||
      coprocessor.gpu_passed + size >= kGpuAddresses)
    return nullptr;
  const std::span<std::byte> pages =
      coprocessor.gpu.subspan(coprocessor.gpu_passed, size);
  coprocessor.gpu_passed += size + kPage;
  coprocessor.gpu_in_use += size;
  std::byte* const block = pages.data() + size - RoundUp(bytes, kGpuAlignment);
  coprocessor.allocations[block] = {pages, {block, bytes}};
  return block;
}

Commands GpuBlock::Map(void* block) {
  const std::scoped_lock lock(coprocessor.mutex);
  return CommandFor([own = coprocessor.allocations.at(block)] {
    mprotect(own.pages.data(), own.pages.size(), PROT_READ | PROT_WRITE);
    own.Poison();
    Mapped()[own.block.data()] = own;
  });
}

Commands GpuBlock::Release(void* block) {
  const std::scoped_lock lock(coprocessor.mutex);
  const std::span<std::byte> pages =
      coprocessor.allocations.extract(block).mapped().pages;
  coprocessor.gpu_in_use -= pages.size();
  return CommandFor([block, pages] {
    if (const auto own = Mapped().extract(block)) own.mapped().CheckCanaries();
    madvise(pages.data(), pages.size(), MADV_DONTNEED);
    mprotect(pages.data(), pages.size(), PROT_NONE);
  });
}

bool GpuBlock::Holds(const void* address) {
  return Within(coprocessor.gpu, address);
}

void* PinnedBlock::Allocate(size_t bytes) {
  const std::scoped_lock lock(coprocessor.mutex);
  const size_t size = RoundUp(bytes, kPage);
  if (auto freed = coprocessor.free_pinned.extract(size)) return freed.mapped();
  if (coprocessor.pinned_passed + size > kPinnedBytes) return nullptr;
  const std::span<std::byte> pages =
      coprocessor.pinned.subspan(coprocessor.pinned_passed, size);
  coprocessor.pinned_passed += size;
  coprocessor.allocations[pages.data()] = {pages, pages};
  return pages.data();
}

void PinnedBlock::Free(void* block) {
  const std::scoped_lock lock(coprocessor.mutex);
  coprocessor.free_pinned.emplace(
      coprocessor.allocations.at(block).pages.size(),
      static_cast<std::byte*>(block));
}

bool PinnedBlock::Holds(const void* address) {
  return Within(coprocessor.pinned, address);
}

}  // namespace tenon::emulator
