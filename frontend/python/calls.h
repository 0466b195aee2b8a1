// How the module calls the engine: without the GIL, and with errors as
// exceptions.

#ifndef TENON_FRONTEND_PYTHON_CALLS_H_
#define TENON_FRONTEND_PYTHON_CALLS_H_

#include <nanobind/nanobind.h>

#include <string_view>
#include <utility>

#include "frontend/python/gil.h"
#include "runtime/base/status.h"

namespace tenon {

namespace nb = nanobind;

// Text in a model need not be UTF-8.
inline nb::object Text(std::string_view text,
                       const char* on_error = "replace") {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), text.size(), on_error);
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

inline const char* ErrorClass(StatusCode code) {
  switch (code) {
    case StatusCode::kInvalid:
      return "InvalidError";
    case StatusCode::kUnsupported:
      return "UnsupportedError";
    case StatusCode::kIo:
      return "FileError";
    default:
      return "Error";
  }
}

[[noreturn]] inline void Raise(const Status& status) {
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  const nb::object error =
      nb::module_::import_("tenon._errors").attr(ErrorClass(status.code()));
  PyErr_SetObject(error.ptr(), Text(status.message()).ptr());
  throw nb::python_error();
}

template <typename T>
T ValueOrRaise(Result<T> result) {
  if (!result.ok()) Raise(result.status());
  return *std::move(result);
}

// Lets other Python threads run during `call`.
template <typename Call>
auto CallUnlocked(Call call) {
  return ValueOrRaise([&] {
    const ReleasedGil unlocked;
    return call();
  }());
}

}  // namespace tenon

#endif  // TENON_FRONTEND_PYTHON_CALLS_H_
