// Threads, which std::thread would not do for: it reports failure by throwing.

#ifndef TENON_RUNTIME_PLATFORM_THREADS_H_
#define TENON_RUNTIME_PLATFORM_THREADS_H_

#include <pthread.h>

#include <optional>

#include "runtime/base/function_ref.h"

namespace tenon {

class Thread {
 public:
  // Nothing if the system refuses one.
  static std::optional<Thread> Start(void* (*main)(void*), void* argument);

  // Offers the calling thread's core to another.
  static void Yield();

  void Join() const;

 private:
  pthread_t handle_;
};

// Lets threads sleep until another has news for them.
class Doorbell {
 public:
  // Sleeps if `is_idle()` holds. A Ring that starts after that test wakes it.
  void WaitIf(FunctionRef<bool()> is_idle);

  void Ring();

 private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t rung_ = PTHREAD_COND_INITIALIZER;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_THREADS_H_
