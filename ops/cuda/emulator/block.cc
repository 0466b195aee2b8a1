#include "ops/cuda/emulator/block.h"

#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

// The linker's bounds of the section that holds every __shared__ variable.
extern std::byte shared_begin[] __asm__("__start_tenon_shared")
    __attribute__((weak));
extern std::byte shared_end[] __asm__("__stop_tenon_shared")
    __attribute__((weak));

namespace tenon::emulator {
namespace {

constexpr unsigned kWarp = 32, kMostThreads = 1024;
// The odd part keeps the stacks' tops apart in the cache.
constexpr size_t kStackBytes = (size_t{64} << 10) + 320;

// Saves the registers that a call must keep and the stack in `from`, and takes
// up those of `to`.
[[gnu::naked, gnu::noinline]] void Switch(void** from, void* to) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
      "mov %rsp, (%rdi); mov %rsi, %rsp;"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp;"
      "pop %rax; jmp *%rax");
}

enum class State : uint8_t { kAtShuffle, kAtBarrier, kDone };

struct AsyncCopy {
  void* target;
  std::byte bytes[16];
  unsigned group;
};

struct Fiber {
  void* stack;
  State state;
  unsigned exchanges;
  unsigned committed_groups;
  std::vector<AsyncCopy> copies;
};

alignas(16) std::byte stacks[kMostThreads][kStackBytes];
Fiber fibers[kMostThreads];
void* scheduler;
// Two for each warp, since a lane may give again before the next has read.
alignas(16)
    std::byte exchanged[kMostThreads / kWarp][2][kWarp * kMostExchangedBytes];
const FunctionRef<void()>* body;

[[noreturn]] void Fail(const char* why) {
  std::fprintf(stderr, "in block %u of a kernel: %s\n", running.block, why);
  std::abort();
}

// Fills shared memory with NaNs before each block. All the kernels together
// have too much of it for that, so its pages are kept poisoned and read-only,
// and a fault tells which of them a grid writes.
class SharedMemory {
 public:
  static constexpr size_t kPage = 4096, kMostDynamicBytes = 99 << 10;

  static SharedMemory& Get() {
    static auto& memory = *new SharedMemory;
    return memory;
  }

  // It ends at a page that faults, as closely as its alignment allows.
  std::span<std::byte> Dynamic(size_t bytes) const {
    return dynamic_.last((bytes + 15) / 16 * 16);
  }

  void BeforeBlock(std::span<std::byte> dynamic) const {
    Poison(dynamic);
    Poison({shared_begin, pages_.data()});
    Poison({pages_.data() + pages_.size(), shared_end});
    for (std::byte* page : written_) Poison({page, kPage});
  }

  void AfterGrid() {
    for (std::byte* page : written_) Seal({page, kPage});
    written_.clear();
  }

  // Returns false if the fault is not at one of the sealed pages.
  bool Unseal(const void* address) {
    const size_t offset = reinterpret_cast<uintptr_t>(address) -
                          reinterpret_cast<uintptr_t>(pages_.data());
    if (offset >= pages_.size()) return false;
    written_.push_back(&pages_[offset / kPage * kPage]);
    return mprotect(written_.back(), kPage, PROT_READ | PROT_WRITE) == 0;
  }

 private:
  SharedMemory() {
    const size_t bytes = shared_end - shared_begin,
                 lead = std::min(
                     bytes, -reinterpret_cast<uintptr_t>(shared_begin) % kPage);
    pages_ = {shared_begin + lead, (bytes - lead) / kPage * kPage};
    // A signal handler must not allocate.
    written_.reserve(pages_.size() / kPage);
    if (!pages_.empty()) Seal(pages_);
    constexpr size_t kMapped = (kMostDynamicBytes / kPage + 1) * kPage;
    void* const area = mmap(nullptr, kMapped + kPage, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(area, kMapped, PROT_READ | PROT_WRITE) != 0)
      Fail("cannot map shared memory");
    dynamic_ = {static_cast<std::byte*>(area), kMapped};
  }

  static void Poison(std::span<std::byte> bytes) {
    if (!bytes.empty()) std::memset(bytes.data(), 0xFF, bytes.size());
  }

  static void Seal(std::span<std::byte> pages) {
    Poison(pages);
    if (mprotect(pages.data(), pages.size(), PROT_READ) != 0)
      Fail("cannot protect shared memory");
  }

  // The whole pages of the section. Its two ends share theirs with other data.
  std::span<std::byte> pages_;
  std::vector<std::byte*> written_;
  std::span<std::byte> dynamic_;
};

void OnFault(int signal, siginfo_t* fault, void* /*context*/) {
  if (signal == SIGSEGV && SharedMemory::Get().Unseal(fault->si_addr)) return;
  // The check of alignment traps with an illegal instruction.
  Fail(signal == SIGILL ? "a misaligned access"
                        : "an access outside the GPU's memory");
}

bool CatchFaults() {
  struct sigaction action = {};
  action.sa_sigaction = OnFault;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGSEGV, &action, nullptr) == 0 &&
         sigaction(SIGILL, &action, nullptr) == 0;
}

// With TENON_EMULATOR_REVERSED=1, the blocks of a grid and the lanes of a warp
// run from the last to the first.
unsigned InOrder(unsigned turn, unsigned count) {
  static const bool kReversed = [] {
    const char* const value = std::getenv("TENON_EMULATOR_REVERSED");
    return value != nullptr && std::string_view(value) == "1";
  }();
  return kReversed ? count - 1 - turn : turn;
}

void Pause(State state) {
  Fiber& fiber = fibers[running.thread];
  fiber.state = state;
  Switch(&fiber.stack, scheduler);
}

// A fiber serves its thread in every block.
[[noreturn]] void Serve() {
  while (true) {
    (*body)();
    fibers[running.thread].copies.clear();
    Pause(State::kDone);
  }
}

// As Switch leaves it: six registers, where to go on, and a slot for the return
// address that Serve expects.
void* NewStack(unsigned thread) {
  void** const top = reinterpret_cast<void**>(stacks[thread] + kStackBytes);
  top[-2] = reinterpret_cast<void*>(Serve);
  return top - 8;
}

// Returns where all its lanes stopped.
State RunWarp(unsigned first) {
  Fiber* const lanes = fibers + first;
  const unsigned leader = InOrder(0, kWarp);
  while (true) {
    for (unsigned turn = 0; turn < kWarp; ++turn) {
      const unsigned lane = turn ^ leader;
      running.thread = first + lane;
      if (lanes[lane].stack == nullptr)
        lanes[lane].stack = NewStack(running.thread);
      Switch(&scheduler, lanes[lane].stack);
      if (lanes[lane].state != lanes[leader].state)
        Fail("the lanes of a warp part ways at a barrier or a shuffle");
    }
    if (lanes[leader].state != State::kAtShuffle) return lanes[leader].state;
  }
}

void RunBlock(unsigned warps, bool backwards) {
  unsigned waiting = warps;
  while (waiting == warps) {
    waiting = 0;
    for (unsigned i = 0; i < warps; ++i)
      waiting +=
          RunWarp((backwards ? warps - 1 - i : i) * kWarp) == State::kAtBarrier;
  }
  if (waiting > 0) Fail("some warps end while others wait at a barrier");
}

}  // namespace

void RunGrid(unsigned blocks, unsigned threads, size_t shared_bytes,
             FunctionRef<void()> kernel) {
  if (threads % kWarp != 0 || threads > kMostThreads)
    Fail("a block must be at most 32 whole warps");
  static bool backwards = false;
  if (shared_bytes > SharedMemory::kMostDynamicBytes)
    Fail("too much shared memory");
  SharedMemory& shared = SharedMemory::Get();
  static const bool kCatchesFaults = CatchFaults();
  if (!kCatchesFaults) Fail("cannot catch faults");
  const std::span<std::byte> dynamic = shared.Dynamic(shared_bytes);
  running = {0, 0, blocks, threads, dynamic.data()};
  body = &kernel;
  for (unsigned turn = 0; turn < blocks; ++turn) {
    running.block = InOrder(turn, blocks);
    shared.BeforeBlock(dynamic);
    RunBlock(threads / kWarp, backwards = !backwards);
  }
  shared.AfterGrid();
}

void WaitForBlock() { Pause(State::kAtBarrier); }

void StartCopy(void* target, const void* bytes) {
  Fiber& fiber = fibers[running.thread];
  AsyncCopy copy = {.target = target, .group = fiber.committed_groups};
  std::memcpy(copy.bytes, bytes, sizeof copy.bytes);
  fiber.copies.push_back(copy);
}

void CommitCopies() { ++fibers[running.thread].committed_groups; }

void FinishCopies(unsigned pending) {
  Fiber& fiber = fibers[running.thread];
  std::erase_if(fiber.copies, [&](const AsyncCopy& copy) {
    if (fiber.committed_groups - copy.group <= pending) return false;
    std::memcpy(copy.target, copy.bytes, sizeof copy.bytes);
    return true;
  });
}

const void* Exchange(unsigned mask, const void* own, size_t bytes) {
  if (mask != ~0U) Fail("a shuffle must be of a whole warp");
  std::byte* const all =
      exchanged[running.thread / kWarp][fibers[running.thread].exchanges++ % 2];
  std::memcpy(all + running.thread % kWarp * bytes, own, bytes);
  Pause(State::kAtShuffle);
  return all;
}

}  // namespace tenon::emulator
