#include "runtime/platform/fork_guard.h"

#include <pthread.h>

namespace tenon {
namespace {

// Guards are its readers and a fork is its writer, which guards that keep
// overlapping would otherwise starve.
constexpr pthread_rwlock_t kOpen =
    PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

constinit pthread_rwlock_t gate = kOpen;
constinit pthread_once_t once = PTHREAD_ONCE_INIT;

void WatchForks() {
  // The child's thread has another id, so it cannot unlock the gate.
  pthread_atfork([] { pthread_rwlock_wrlock(&gate); },
                 [] { pthread_rwlock_unlock(&gate); }, [] { gate = kOpen; });
}

}  // namespace

ForkGuard::ForkGuard() {
  pthread_once(&once, WatchForks);
  pthread_rwlock_rdlock(&gate);
}

ForkGuard::~ForkGuard() { pthread_rwlock_unlock(&gate); }

}  // namespace tenon
