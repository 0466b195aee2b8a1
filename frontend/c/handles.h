// What lies behind the handles of the C API.

#ifndef TENON_FRONTEND_C_HANDLES_H_
#define TENON_FRONTEND_C_HANDLES_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/base/allocation_failure.h"
#include "runtime/base/status.h"
#include "tenon/tenon_c.h"

struct tenon_error {  // NOLINT(readability-identifier-naming)
  tenon::StatusCode code;
  std::string message;
};

namespace tenon::c {

// It is never freed.
[[clang::no_destroy]] inline constinit tenon_error no_memory_left = {
    StatusCode::kOutOfMemory};

// `call` gives a Status.
template <typename Call>
tenon_error* Attempt(const Call& call) {
  tenon_error* error = &no_memory_left;
  FindsMemory([&] {
    const Status status = call();
    error = status.ok()
                ? nullptr
                : new tenon_error{status.code(), std::string(status.message())};
  });
  return error;
}

// An array may be null if it has no elements.
inline Status Require(const void* pointer, std::string_view name,
                      size_t count = 1) {
  return pointer != nullptr || count == 0 ? Ok()
                                          : Invalid("`", name, "` is null");
}

// Every other handle is a pointer to the C++ object. `make` gives a Result of
// what a T is made from.
template <typename T, typename Handle, typename Make>
tenon_error* Give(Handle** handle, const Make& make) {
  return Attempt([&] {
    if (handle == nullptr) return Invalid("the pointer for the result is null");
    *handle = nullptr;
    TENON_ASSIGN(auto made, make());
    *handle = reinterpret_cast<Handle*>(new T(std::move(made)));
    return Ok();
  });
}

template <typename Handle, typename T>
const Handle* HandleAt(std::span<const T> objects, size_t index) {
  return index < objects.size()
             ? reinterpret_cast<const Handle*>(&objects[index])
             : nullptr;
}

// What a handle points to, or an empty object for null.
template <typename T, typename Handle>
const T& ObjectOf(const Handle* handle) {
  static const T kEmpty;
  return handle != nullptr ? *reinterpret_cast<const T*>(handle) : kEmpty;
}

}  // namespace tenon::c

#endif  // TENON_FRONTEND_C_HANDLES_H_
