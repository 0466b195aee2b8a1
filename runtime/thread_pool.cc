#include "runtime/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <tuple>
#include <vector>

#include "runtime/device.h"
#include "runtime/fork.h"
#include "runtime/shape.h"

namespace tenon {
namespace {

// Busy-waits, and after a while offers the core to whoever is being waited for.
class Spinner {
 public:
  void Wait() {
    if (++spins_ > kSpinsBeforeYield) {
      sched_yield();
      return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }

 private:
  static constexpr int64_t kSpinsBeforeYield = 4096;
  int64_t spins_ = 0;
};

}  // namespace

// The caller publishes a job by storing `unclaimed`. A thread that lowers that
// number owns one task, and only then reads the job, which cannot end before
// the task does. So the caller never waits for a worker that was slow to wake.
//
// These are pthreads because std::thread reports failure by throwing.
struct ThreadPool::Workers {
  static void* Main(void* self) {
    static_cast<Workers*>(self)->Serve();
    return nullptr;
  }

  void Serve() {
    const int thread = ++started;
    for (Spinner spinner; !stopping;) {
      if (RunTasks(thread)) {
        spinner = {};
      } else if (runs > 0) {
        spinner.Wait();
      } else {
        Sleep();
      }
    }
  }

  bool RunTasks(int thread) {
    int64_t done = 0;
    for (int64_t left = unclaimed; left > 0;) {
      if (!unclaimed.compare_exchange_weak(left, left - 1)) continue;
      (*task)(count - left, thread);
      ++done;
      left = unclaimed;
    }
    if (done > 0) unfinished -= done;
    return done > 0;
  }

  void Sleep() {
    pthread_mutex_lock(&mutex);
    ++sleeping;
    if (unclaimed == 0 && !stopping) pthread_cond_wait(&wake, &mutex);
    --sleeping;
    pthread_mutex_unlock(&mutex);
  }

  void WakeAll() {
    pthread_mutex_lock(&mutex);
    pthread_cond_broadcast(&wake);
    pthread_mutex_unlock(&mutex);
  }

  alignas(kAlignment) std::atomic<int64_t> unclaimed = 0;
  const FunctionRef<void(int64_t, int)>* task = nullptr;
  int64_t count = 0;
  alignas(kAlignment) std::atomic<int64_t> unfinished = 0;
  std::atomic<bool> taken = false;
  alignas(kAlignment) std::atomic<int> runs = 0;
  std::atomic<int> sleeping = 0;
  std::atomic<int> started = 0;
  std::atomic<bool> stopping = false;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
  std::vector<pthread_t> handles;
};

ThreadPool::ThreadPool(int threads) { threads_ = StartWorkers(threads); }

[[gnu::cold, gnu::noinline]] int ThreadPool::StartWorkers(int threads) {
  // A parent's workers do not exist here, and may have held their lock.
  std::ignore = workers_.release();
  workers_ = std::make_unique<Workers>();
  int started = 1;
  // If the system refuses a thread, fewer give the same results.
  for (pthread_t handle; started < threads; ++started) {
    if (pthread_create(&handle, nullptr, Workers::Main, workers_.get()) != 0)
      break;
    workers_->handles.push_back(handle);
  }
  generation_ = ForkGeneration();
  return started;
}

ThreadPool::~ThreadPool() {
  if (generation_ != ForkGeneration()) StartWorkers(1);
  workers_->stopping = true;
  workers_->WakeAll();
  for (const pthread_t handle : workers_->handles) {
    pthread_join(handle, nullptr);
  }
}

void ThreadPool::ForEach(int64_t count, FunctionRef<void(int64_t, int)> task) {
  Workers& workers = *workers_;
  if (count <= 1 || threads_ == 1 || workers.taken.exchange(true)) {
    for (int64_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  workers.task = &task;
  workers.count = count;
  workers.unfinished = count;
  workers.unclaimed = count;
  if (workers.sleeping > 0) workers.WakeAll();
  workers.RunTasks(0);
  for (Spinner spinner; workers.unfinished > 0;) spinner.Wait();
  workers.taken = false;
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
