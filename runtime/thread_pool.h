// Spreads a kernel's tasks over threads.
//
// Results must not depend on the thread count, so a kernel splits its work in a
// way that fixes the order of every sum, and never by which thread ran what.

#ifndef TENON_RUNTIME_THREAD_POOL_H_
#define TENON_RUNTIME_THREAD_POOL_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "runtime/base/function_ref.h"

namespace tenon {

// The grain of ForEachRange for items that each take `cost` simple operations.
constexpr int64_t GrainFor(int64_t cost) {
  constexpr int64_t kCostOfARange = 16384;
  return kCostOfARange / (cost + 1) + 1;
}

class ThreadPool {
 public:
  // `threads` counts the caller, so a pool of one starts no thread.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int threads() const { return threads_; }

  // Calls `task(index, thread)` for each index in [0, count) and waits. Calls
  // that overlap have different `thread` numbers below threads(), which can
  // select scratch space. While another caller has the pool, this one runs its
  // own tasks alone.
  void ForEach(int64_t count, FunctionRef<void(int64_t, int)> task);

  // Calls `task(begin, end)` on ranges that tile [0, count). Every range but
  // the last is a multiple of `grain` long; choose it to be a few microseconds
  // of work. Where ranges end depends on the thread count.
  void ForEachRange(int64_t count, int64_t grain,
                    FunctionRef<void(int64_t, int64_t)> task);

  // While one of these lives, idle workers spin rather than sleep, so that a
  // run pays for one wake-up and not for one a kernel. After a fork, the first
  // starts new workers.
  class KeepAwake {
   public:
    explicit KeepAwake(ThreadPool& pool);
    KeepAwake(const KeepAwake&) = delete;
    KeepAwake& operator=(const KeepAwake&) = delete;
    ~KeepAwake();

   private:
    ThreadPool& pool_;
  };

 private:
  struct Workers;

  // Returns how many threads there then are, with the caller.
  int StartWorkers(int threads);

  int threads_;
  // That of the process which started the workers.
  std::atomic<int> generation_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_THREAD_POOL_H_
