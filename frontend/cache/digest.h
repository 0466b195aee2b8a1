// A checksum of 128 bits, computed at the speed of memory. It tells apart
// contents that differ by chance, and does not resist a forger.

#ifndef TENON_FRONTEND_CACHE_DIGEST_H_
#define TENON_FRONTEND_CACHE_DIGEST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/platform/cache_file.h"

namespace tenon::cache {

using Digest = std::array<uint64_t, 2>;

// `before` is that of what precedes the bytes.
Digest DigestOf(std::span<const std::byte> bytes, const Digest& before = {});

inline Digest DigestOf(std::string_view text) {
  return DigestOf(std::as_bytes(std::span(text)));
}

// A file's digest takes in pieces of this size, one after another.
inline constexpr size_t kDigestPieceBytes = 64 << 10;

// Of the first `bytes`.
Result<Digest> DigestOf(const CacheFile& file, size_t bytes);

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_DIGEST_H_
