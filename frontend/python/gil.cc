#include "frontend/python/gil.h"

#include <pthread.h>
#include <unistd.h>

// Without exceptions, glibc reaches a cleanup handler by longjmp. With them it
// would need this module's own copy of the unwinder, which the wheel links
// statically, to work on the state of the system's.
#if __cpp_exceptions
#error "This file needs -fno-exceptions."
#endif

namespace tenon {
namespace {

void SleepForever(void* /*unused*/) {
  while (true) pause();
}

}  // namespace

void RetakeGil(PyThreadState* thread) {
  pthread_cleanup_push(SleepForever, nullptr);
  PyEval_RestoreThread(thread);
  pthread_cleanup_pop(/*execute=*/0);
}

}  // namespace tenon
