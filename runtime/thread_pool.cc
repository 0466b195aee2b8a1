#include "runtime/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/base/allocation_failure.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"
#include "runtime/platform/fork.h"
#include "runtime/platform/threads.h"

namespace tenon {
namespace {

// Busy-waits, and after a while offers the core to whoever is being waited for.
class Spinner {
 public:
  void Wait() {
    if (++spins_ > kSpinsBeforeYield) {
      Thread::Yield();
      return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    // YIELD does nothing on most cores.
    asm volatile("isb");
#endif
  }

 private:
  static constexpr int64_t kSpinsBeforeYield = 4096;
  int64_t spins_ = 0;
};

// The tasks of a job that are one thread's unless another runs out of its own.
// Each thread so keeps to one part of a tensor, which then stays in its cache
// from step to step.
class alignas(kAlignment) Share {
 public:
  void Assign(uint64_t begin, uint64_t end) { bounds_ = end << 32 | begin; }

  // The owner takes the first and others the last. Negative if none is left.
  int64_t Claim(bool is_owner) {
    for (uint64_t bounds = bounds_;;) {
      const int64_t begin = bounds & UINT32_MAX, end = bounds >> 32;
      if (begin == end) return -1;
      const uint64_t rest =
          is_owner ? bounds + 1 : bounds - (uint64_t{1} << 32);
      if (bounds_.compare_exchange_weak(bounds, rest))
        return is_owner ? begin : end - 1;
    }
  }

  bool is_empty() const {
    const uint64_t bounds = bounds_;
    return (bounds & UINT32_MAX) == bounds >> 32;
  }

 private:
  std::atomic<uint64_t> bounds_ = 0;
};

constexpr size_t kMostThreads = 1024;

// The shares that may have tasks left, a bit for each. A thread that has run
// out reads these few words, and not the cache line of every other's share.
class OpenShares {
 public:
  void Add(size_t share) { words_[share / 64] |= Bit(share); }
  void Remove(size_t share) { words_[share / 64] &= ~Bit(share); }

  // The first in [begin, end), or else `end` or more.
  size_t Find(size_t begin, size_t end) const {
    for (; begin < end; begin = (begin | 63) + 1) {
      if (const uint64_t rest = words_[begin / 64] >> begin % 64; rest != 0)
        return begin + std::countr_zero(rest);
    }
    return begin;
  }

 private:
  static uint64_t Bit(size_t share) { return uint64_t{1} << share % 64; }

  std::atomic<uint64_t> words_[kMostThreads / 64] = {};
};

}  // namespace

// The caller publishes a job by assigning the shares. A thread that has claimed
// a task only then reads the job, which cannot end before the task does. So the
// caller never waits for a worker that was slow to wake.
struct ThreadPool::Workers {
  static void* Main(void* self) {
    static_cast<Workers*>(self)->Serve();
    return nullptr;
  }

  void Serve() {
    const int thread = ++started;
    uint64_t seen = 0;
    for (Spinner spinner; !stopping;) {
      if (const uint64_t latest = jobs; latest != seen) {
        seen = latest;
        RunTasks(thread);
        spinner = {};
      } else if (runs > 0) {
        spinner.Wait();
      } else {
        Sleep(seen);
      }
    }
  }

  // Its own share, then those after it, and then those before.
  void RunTasks(size_t thread) {
    int64_t done = 0;
    for (size_t at = thread, end = shares.size(); at < end;) {
      for (int64_t index; (index = shares[at].Claim(at == thread)) >= 0;
           ++done) {
        if (shares[at].is_empty()) open.Remove(at);
        if (!FindsMemory([&] { (*task)(first + index, thread); }))
          out_of_memory = true;
      }
      at = open.Find(at + 1, end);
      if (at >= end && end > thread) at = open.Find(0, end = thread);
    }
    if (done > 0) unfinished -= done;
  }

  void Sleep(uint64_t seen) {
    ++sleeping;
    doorbell.WaitIf([&] { return jobs == seen && !stopping; });
    --sleeping;
  }

  alignas(kAlignment) std::atomic<uint64_t> jobs = 0;
  const FunctionRef<void(int64_t, int)>* task = nullptr;
  int64_t first = 0;
  std::vector<Share> shares;
  alignas(kAlignment) std::atomic<int64_t> unfinished = 0;
  std::atomic<bool> taken = false;
  std::atomic<bool> out_of_memory = false;
  OpenShares open;
  alignas(kAlignment) std::atomic<int> runs = 0;
  std::atomic<int> sleeping = 0;
  std::atomic<int> started = 0;
  std::atomic<bool> stopping = false;
  Doorbell doorbell;
  std::vector<Thread> threads;
};

ThreadPool::ThreadPool(int threads) { threads_ = StartWorkers(threads); }

[[gnu::cold, gnu::noinline]] int ThreadPool::StartWorkers(int threads) {
  auto workers = std::make_unique<Workers>();
  threads = std::clamp<int>(threads, 1, kMostThreads);
  workers->shares = std::vector<Share>(threads);
  workers->threads.reserve(workers->shares.size());
  // A parent's workers do not exist here, and may have held their lock.
  std::ignore = workers_.release();
  workers_ = std::move(workers);
  int started = 1;
  // If the system refuses a thread, fewer give the same results.
  for (; started < threads; ++started) {
    const auto thread = Thread::Start(Workers::Main, workers_.get());
    if (!thread) break;
    workers_->threads.push_back(*thread);
  }
  generation_ = ForkGeneration();
  return started;
}

ThreadPool::~ThreadPool() {
  if (generation_ != ForkGeneration()) StartWorkers(1);
  workers_->stopping = true;
  workers_->doorbell.Ring();
  for (const Thread& thread : workers_->threads) thread.Join();
}

void ThreadPool::ForEach(int64_t count, FunctionRef<void(int64_t, int)> task) {
  Workers& workers = *workers_;
  if (count <= 1 || threads_ == 1 || workers.taken.exchange(true)) {
    for (int64_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  workers.task = &task;
  const uint64_t shares = workers.shares.size();
  for (int64_t first = 0; first < count; first += INT32_MAX) {
    const uint64_t tasks = std::min<int64_t>(count - first, INT32_MAX);
    workers.first = first;
    workers.unfinished = tasks;
    for (uint64_t i = 0, begin = 0; i < shares; ++i) {
      const uint64_t end = (tasks * (i + 1) + shares - 1) / shares;
      if (begin == end) continue;
      workers.open.Add(i);
      workers.shares[i].Assign(std::exchange(begin, end), end);
    }
    ++workers.jobs;
    if (workers.sleeping > 0) workers.doorbell.Ring();
    workers.RunTasks(0);
    for (Spinner spinner; workers.unfinished > 0;) spinner.Wait();
  }
  const bool out_of_memory = workers.out_of_memory;
  if (out_of_memory) workers.out_of_memory = false;
  workers.taken = false;
  if (out_of_memory) ResumeAllocationFailure();
}

void ThreadPool::ForEachRange(int64_t count, int64_t grain,
                              FunctionRef<void(int64_t, int64_t)> task) {
  if (count <= 0) return;
  grain = std::max<int64_t>(grain, 1);
  if (threads_ == 1 || count < 2 * grain) return task(0, count);
  // A few ranges a thread even out threads that start late or run slowly.
  constexpr int64_t kRangesPerThread = 4;
  const int64_t length =
      RoundUp(CeilDiv(count, kRangesPerThread * threads_), grain);
  ForEach(CeilDiv(count, length), [&](int64_t index, int /*thread*/) {
    task(index * length, std::min(count, (index + 1) * length));
  });
}

ThreadPool::KeepAwake::KeepAwake(ThreadPool& pool) : pool_(pool) {
  if (pool.generation_ != ForkGeneration()) {
    const std::scoped_lock lock(ForkSafeMutex());
    if (pool.generation_ != ForkGeneration()) pool.StartWorkers(pool.threads_);
  }
  ++pool_.workers_->runs;
}

ThreadPool::KeepAwake::~KeepAwake() { --pool_.workers_->runs; }

}  // namespace tenon
