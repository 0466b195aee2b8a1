// What lets a session run in the child of a fork, which has only one thread.

#ifndef TENON_RUNTIME_PLATFORM_FORK_H_
#define TENON_RUNTIME_PLATFORM_FORK_H_

#include <mutex>

namespace tenon {

// No other thread holds this during a fork. Hold it only for a moment.
std::mutex& ForkSafeMutex();

// It differs between a process and its child, from the first call on.
int ForkGeneration();

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_FORK_H_
