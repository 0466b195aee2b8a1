// Errors as values: `Status` for success or failure, `Result<T>` for a value or
// a failure.

#ifndef TENON_RUNTIME_BASE_STATUS_H_
#define TENON_RUNTIME_BASE_STATUS_H_

#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/base/text.h"

namespace tenon {

enum class StatusCode : uint8_t {
  kOk,
  kInvalid,      // A model, input or option breaks a rule.
  kUnsupported,  // It is valid, but this build cannot run it.
  kIo,           // A file cannot be read or written.
  kOutOfMemory,
  kInternal,   // A fault in Tenon, or in an operator added to it.
  kCancelled,  // A run was told to stop, or ran out of time.
};

class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(StatusCode code, std::string message);
  Status(const Status& other);
  Status(Status&& other) noexcept
      : error_(std::exchange(other.error_, nullptr)) {}
  Status& operator=(Status other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  ~Status() {
    if (error_ != nullptr) Delete(error_);
  }

  // An error that takes no memory itself, to make or to copy.
  static Status NoMemoryLeft();

  bool ok() const { return error_ == nullptr; }
  StatusCode code() const;
  std::string_view message() const;

  // The same error, with "PLACE: " before its message. Success stays success.
  template <typename... Parts>
  Status At(const Parts&... place) const {
    return ok() ? Status() : Prefixed(StrCat(place...));
  }

 private:
  struct Error;
  static void Delete(Error* error);
  Status Prefixed(const std::string& place) const;

  static Error no_memory_left_;

  Error* error_ = nullptr;
};

inline Status Ok() { return {}; }

// Its message is safe to print: see ConcatenateEscaped.
[[gnu::cold]] Status MakeError(StatusCode code,
                               std::initializer_list<Printable> parts);

template <typename... Parts>
Status Invalid(const Parts&... parts) {
  return MakeError(StatusCode::kInvalid, {Printable(parts)...});
}

template <typename... Parts>
Status Unsupported(const Parts&... parts) {
  return MakeError(StatusCode::kUnsupported, {Printable(parts)...});
}

template <typename... Parts>
Status IoError(const Parts&... parts) {
  return MakeError(StatusCode::kIo, {Printable(parts)...});
}

template <typename... Parts>
Status OutOfMemory(const Parts&... parts) {
  return MakeError(StatusCode::kOutOfMemory, {Printable(parts)...});
}

template <typename... Parts>
Status Internal(const Parts&... parts) {
  return MakeError(StatusCode::kInternal, {Printable(parts)...});
}

template <typename T>
class [[nodiscard]] Result {
 public:
  Result(Status error) : status_(std::move(error)) { assert(!status_.ok()); }

  template <typename U = T>
    requires(std::is_convertible_v<U, T> &&
             !std::is_same_v<std::remove_cvref_t<U>, Result>)
  Result(U&& value) : value_(std::in_place, std::forward<U>(value)) {}

  bool ok() const { return status_.ok(); }
  const Status& status() const { return status_; }

  // These require ok().
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T&& operator*() && { return *std::move(value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  Status status_;
  std::optional<T> value_;
};

}  // namespace tenon

// Returns from the calling function if a Status is an error.
#define TENON_TRY(...)                                                    \
  do {                                                                    \
    if (::tenon::Status tenon_status = (__VA_ARGS__); !tenon_status.ok()) \
      return tenon_status;                                                \
  } while (false)

// Moves a Result's value into `target`, which may be a declaration, or returns
// its error from the calling function.
#define TENON_ASSIGN(target, ...) \
  TENON_ASSIGN_VIA(TENON_RESULT_NAME(__COUNTER__), target, __VA_ARGS__)
#define TENON_ASSIGN_VIA(result, target, ...) \
  auto result = (__VA_ARGS__);                \
  if (!result.ok()) return result.status();   \
  target = *std::move(result)
#define TENON_RESULT_NAME(number) TENON_RESULT_PASTE(number)
#define TENON_RESULT_PASTE(number) tenon_result_##number

#endif  // TENON_RUNTIME_BASE_STATUS_H_
