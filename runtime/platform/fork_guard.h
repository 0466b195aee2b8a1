// Keeps a fork out of a stretch of work that holds a lock. The child would get
// the lock without the thread that releases it.

#ifndef TENON_RUNTIME_PLATFORM_FORK_GUARD_H_
#define TENON_RUNTIME_PLATFORM_FORK_GUARD_H_

namespace tenon {

// While one lives, a fork on another thread waits. Any number of threads may
// have one, but none may have two, or wait for a thread that is about to make
// one: a fork that is waiting holds up new guards.
class ForkGuard {
 public:
  ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();
};

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_FORK_GUARD_H_
