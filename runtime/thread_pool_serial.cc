// The thread pool of a platform that has no threads.

#include "runtime/thread_pool.h"

namespace tenon {

struct ThreadPool::Workers {};

ThreadPool::ThreadPool(int /*threads*/) : threads_(1) {}
ThreadPool::~ThreadPool() = default;

void ThreadPool::ForEach(int64_t count, FunctionRef<void(int64_t, int)> task) {
  for (int64_t index = 0; index < count; ++index) task(index, 0);
}

void ThreadPool::ForEachRange(int64_t count, int64_t /*grain*/,
                              FunctionRef<void(int64_t, int64_t)> task) {
  if (count > 0) task(0, count);
}

ThreadPool::KeepAwake::KeepAwake(ThreadPool& pool) : pool_(pool) {}
ThreadPool::KeepAwake::~KeepAwake() = default;

}  // namespace tenon
