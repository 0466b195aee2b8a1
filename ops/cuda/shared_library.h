// A library of NVIDIA's that is opened while the program runs.

#ifndef TENON_OPS_CUDA_SHARED_LIBRARY_H_
#define TENON_OPS_CUDA_SHARED_LIBRARY_H_

#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/platform/dynamic_library.h"

namespace tenon::cuda {

// A factor as both libraries take it: a float64 for operands of that type, and
// otherwise a float32.
union Scalar {
  Scalar(double value, ElementType operands) : wide(value) {
    if (operands != ElementType::kFloat64) narrow = static_cast<float>(value);
  }

  double wide;
  float narrow;
};

// It is never closed.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file)
      : file_(file), handle_(OrNote(OpenLibrary(file))) {}

  template <typename Function>
  Function* Find(const char* name) {
    if (handle_ == nullptr) return nullptr;
    return reinterpret_cast<Function*>(OrNote(FindSymbol(handle_, name)));
  }

  // The first failure to open it or to find a function.
  const Status& status() const { return status_; }

 private:
  void* OrNote(const Result<void*>& found) {
    if (found.ok()) return *found;
    if (status_.ok()) {
      status_ =
          Unsupported("this node needs ", file_,
                      "; install it, or add its folder to LD_LIBRARY_PATH (",
                      found.status().message(), ")");
    }
    return nullptr;
  }

  const char* file_;
  Status status_;
  void* handle_;
};

}  // namespace tenon::cuda

// Declares a pointer to `function`, in a struct that starts with a
// SharedLibrary called `library`.
#define TENON_IMPORT(member, function) \
  decltype(function)* member = library.Find<decltype(function)>(#function)

#endif  // TENON_OPS_CUDA_SHARED_LIBRARY_H_
