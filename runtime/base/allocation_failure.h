// Tenon's errors are values, and so is a failure to allocate a tensor. But the
// standard library's containers throw when memory runs out. This turns that
// into a value too, except under --config=minimal, which leaves out the
// unwinder.

#ifndef TENON_RUNTIME_BASE_ALLOCATION_FAILURE_H_
#define TENON_RUNTIME_BASE_ALLOCATION_FAILURE_H_

#include <new>
#include <optional>
#include <stdexcept>
#include <utility>
#include "runtime/base/status.h"

namespace tenon {

// Whether `call` returned. If not, it ran out of memory.
template <typename Call>
bool FindsMemory(const Call& call) {
#if __cpp_exceptions
  try {
    call();
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const std::length_error&) {
    return false;
  }
#else
  call();
#endif
  return true;
}

// Passes on a failure that FindsMemory met on another thread.
inline void ResumeAllocationFailure() {
#if __cpp_exceptions
  throw std::bad_alloc();
#endif
}

// `call` gives a Status or a Result.
template <typename Call>
auto OrOutOfMemory(const Call& call) -> decltype(call()) {
  std::optional<decltype(call())> result;
  if (!FindsMemory([&] { result.emplace(call()); }))
    return Status::NoMemoryLeft();
  return *std::move(result);
}

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_ALLOCATION_FAILURE_H_
