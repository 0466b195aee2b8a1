#include "frontend/c/handles.h"
#include "tenon/tenon_c.h"

static_assert(TENON_CANCELLED ==
              static_cast<int>(tenon::StatusCode::kCancelled));

int tenon_error_code(const tenon_error* error) {
  return error != nullptr ? static_cast<int>(error->code) : TENON_OK;
}

const char* tenon_error_message(const tenon_error* error) {
  if (error == &tenon::c::no_memory_left) return "out of memory";
  return error != nullptr ? error->message.c_str() : nullptr;
}

void tenon_error_free(tenon_error* error) {
  if (error != &tenon::c::no_memory_left) delete error;
}
