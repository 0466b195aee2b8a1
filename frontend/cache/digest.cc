#include "frontend/cache/digest.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

namespace tenon::cache {
namespace {

// Enough independent chains to hide the latency of a multiplication.
constexpr size_t kLanes = 8;
using Lanes = std::array<uint64_t, kLanes>;

// Each step can be undone, so a change to one word always changes the state.
// The factors are the fractions of the golden ratio and of the root of 3.
uint64_t Mix(uint64_t state, uint64_t word) {
  return std::rotl(state + word * 0x9e3779b97f4a7c15, 29) * 0xbb67ae8584caa73b;
}

void MixBlock(Lanes& lanes, const std::byte* block) {
  for (size_t i = 0; i < kLanes; ++i) {
    uint64_t word;
    std::memcpy(&word, block + i * sizeof word, sizeof word);
    lanes[i] = Mix(lanes[i], word);
  }
}

}  // namespace

Digest DigestOf(std::span<const std::byte> bytes, const Digest& before) {
  Lanes lanes;
  for (size_t i = 0; i < kLanes; ++i) lanes[i] = Mix(bytes.size(), i + 1);
  for (; bytes.size() >= sizeof lanes; bytes = bytes.subspan(sizeof lanes))
    MixBlock(lanes, bytes.data());
  std::byte last[sizeof lanes] = {};
  std::ranges::copy(bytes, last);
  MixBlock(lanes, last);
  Digest digest = before;
  for (const uint64_t lane : lanes) {
    digest[0] = Mix(digest[0], lane);
    digest[1] = Mix(digest[1], std::rotl(lane, 32)) ^ digest[0];
  }
  return digest;
}

Result<Digest> DigestOf(const CacheFile& file, size_t bytes) {
  std::vector<std::byte> buffer(kDigestPieceBytes);
  Digest digest = {};
  for (size_t at = 0; at < bytes; at += buffer.size()) {
    const std::span piece(buffer.data(), std::min(buffer.size(), bytes - at));
    TENON_TRY(file.ReadInto(piece, at));
    digest = DigestOf(piece, digest);
  }
  return digest;
}

}  // namespace tenon::cache
