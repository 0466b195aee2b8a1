// Letting go of Python's global interpreter lock, and taking it back.
//
// Before 3.14, CPython ends with pthread_exit a thread that asks for the lock
// while the interpreter exits. Unwinding C++ frames from there aborts the
// process. Such a thread sleeps until the process ends instead, as from 3.14.

#ifndef TENON_FRONTEND_PYTHON_GIL_H_
#define TENON_FRONTEND_PYTHON_GIL_H_

#include <Python.h>

namespace tenon {

// As PyEval_RestoreThread.
void RetakeGil(PyThreadState* thread);

// While it lives, other Python threads may run.
class ReleasedGil {
 public:
  ReleasedGil() : thread_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() { RetakeGil(thread_); }

 private:
  PyThreadState* thread_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_PYTHON_GIL_H_
