#include "runtime/platform/fork.h"

#include <pthread.h>

namespace tenon {
namespace {

constinit std::mutex mutex;
constinit int generation = 0;
constinit pthread_once_t once = PTHREAD_ONCE_INIT;

void WatchForks() {
  pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); },
                 [] {
                   ++generation;
                   mutex.unlock();
                 });
}

}  // namespace

std::mutex& ForkSafeMutex() {
  pthread_once(&once, WatchForks);
  return mutex;
}

int ForkGeneration() {
  pthread_once(&once, WatchForks);
  return generation;
}

}  // namespace tenon
