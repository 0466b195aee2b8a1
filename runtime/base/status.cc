#include "runtime/base/status.h"

namespace tenon {

struct Status::Error {
  StatusCode code;
  std::string message;
};

[[clang::no_destroy]] constinit Status::Error Status::no_memory_left_ = {
    StatusCode::kOutOfMemory};

Status Status::NoMemoryLeft() {
  Status status;
  status.error_ = &no_memory_left_;
  return status;
}

Status::Status(StatusCode code, std::string message)
    : error_(new Error{code, std::move(message)}) {}

Status::Status(const Status& other)
    : error_(other.ok() || other.error_ == &no_memory_left_
                 ? other.error_
                 : new Error(*other.error_)) {}

void Status::Delete(Error* error) {
  if (error != &no_memory_left_) delete error;
}

StatusCode Status::code() const {
  return ok() ? StatusCode::kOk : error_->code;
}

std::string_view Status::message() const {
  if (error_ == &no_memory_left_) return "out of memory";
  return ok() ? std::string_view() : error_->message;
}

Status Status::Prefixed(const std::string& place) const {
  return {code(), StrCat(Escaped(place), ": ", message())};
}

Status MakeError(StatusCode code, std::initializer_list<Printable> parts) {
  return {code, ConcatenateEscaped(parts)};
}

}  // namespace tenon
