// upb's one call outside its archive. Protobuf's own definition comes only as a
// shared library, which everything that reads a model would then need.

#include <cstddef>

#include "runtime/base/utf8.h"

// Weak, so that it yields in a program that links protobuf itself.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] int utf8_range_IsValid(const char* text, size_t size) {
  return tenon::FromUtf8({text, size}).has_value() ? 1 : 0;
}
