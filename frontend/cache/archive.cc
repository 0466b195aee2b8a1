#include "frontend/cache/archive.h"

#include <algorithm>

namespace tenon::cache {

void Archive::Bytes(void* data, size_t size) {
  char* const bytes = static_cast<char*>(data);
  if (!is_reading_) {
    written_.append(std::string_view(bytes, size));
  } else if (size <= unread_.size()) {
    std::copy_n(unread_.begin(), size, bytes);
    unread_.remove_prefix(size);
  } else {
    std::fill_n(bytes, size, 0);
    Fail();
  }
}

size_t Archive::Length(size_t length) {
  (*this)(length);
  if (!is_reading_ || length <= unread_.size()) return length;
  Fail();
  return 0;
}

void Archive::Fail() {
  has_failed_ = true;
  unread_ = {};
}

}  // namespace tenon::cache
