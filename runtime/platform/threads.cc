#include "runtime/platform/threads.h"

#include <sched.h>

namespace tenon {

std::optional<Thread> Thread::Start(void* (*main)(void*), void* argument) {
  Thread thread;
  if (pthread_create(&thread.handle_, nullptr, main, argument) != 0)
    return std::nullopt;
  return thread;
}

void Thread::Yield() { sched_yield(); }

void Thread::Join() const { pthread_join(handle_, nullptr); }

void Doorbell::WaitIf(FunctionRef<bool()> is_idle) {
  pthread_mutex_lock(&mutex_);
  if (is_idle()) pthread_cond_wait(&rung_, &mutex_);
  pthread_mutex_unlock(&mutex_);
}

void Doorbell::Ring() {
  pthread_mutex_lock(&mutex_);
  pthread_cond_broadcast(&rung_);
  pthread_mutex_unlock(&mutex_);
}

}  // namespace tenon
