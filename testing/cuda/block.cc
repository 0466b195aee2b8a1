#include "testing/cuda/block.h"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace tenon::launcher {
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

struct Fiber {
  void* stack;
  State state;
  unsigned exchanges;
};

alignas(16) std::byte stacks[kMostThreads][kStackBytes];
Fiber fibers[kMostThreads];
void* scheduler;
// Two for each warp, since a lane may give again before the next has read.
alignas(16)
    std::byte exchanged[kMostThreads / kWarp][2][kWarp * kMostExchangedBytes];
alignas(16) std::byte dynamic_shared[99 << 10];
const FunctionRef<void()>* body;

[[noreturn]] void Fail(const char* why) {
  std::fprintf(stderr, "in block %u of a kernel: %s\n", running.block, why);
  std::abort();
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
  while (true) {
    for (unsigned lane = 0; lane < kWarp; ++lane) {
      running.thread = first + lane;
      if (lanes[lane].stack == nullptr)
        lanes[lane].stack = NewStack(running.thread);
      Switch(&scheduler, lanes[lane].stack);
      if (lanes[lane].state != lanes[0].state)
        Fail("the lanes of a warp part ways at a barrier or a shuffle");
    }
    if (lanes[0].state != State::kAtShuffle) return lanes[0].state;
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
  if (shared_bytes > sizeof dynamic_shared) Fail("too much shared memory");
  running = {0, 0, blocks, threads, dynamic_shared};
  body = &kernel;
  for (running.block = 0; running.block < blocks; ++running.block)
    RunBlock(threads / kWarp, backwards = !backwards);
}

void WaitForBlock() { Pause(State::kAtBarrier); }

const void* Exchange(unsigned mask, const void* own, size_t bytes) {
  if (mask != ~0U) Fail("a shuffle must be of a whole warp");
  std::byte* const all =
      exchanged[running.thread / kWarp][fibers[running.thread].exchanges++ % 2];
  std::memcpy(all + running.thread % kWarp * bytes, own, bytes);
  Pause(State::kAtShuffle);
  return all;
}

}  // namespace tenon::launcher
