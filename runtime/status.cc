#include "runtime/status.h"

namespace tenon {

struct Status::Error {
  StatusCode code;
  std::string message;
};

Status::Status(StatusCode code, std::string message)
    : error_(new Error{code, std::move(message)}) {}

Status::Status(const Status& other)
    : error_(other.ok() ? nullptr : new Error(*other.error_)) {}

void Status::Delete(Error* error) { delete error; }

StatusCode Status::code() const {
  return ok() ? StatusCode::kOk : error_->code;
}

std::string_view Status::message() const {
  return ok() ? std::string_view() : error_->message;
}

Status Status::Prefixed(const std::string& place) const {
  return {code(), StrCat(Escaped(place), ": ", message())};
}

Status MakeError(StatusCode code, std::initializer_list<Printable> parts) {
  return {code, ConcatenateEscaped(parts)};
}

}  // namespace tenon
