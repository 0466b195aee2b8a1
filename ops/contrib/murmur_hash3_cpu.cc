#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "ops/contrib/murmur_hash3_op.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

namespace {

// The variant that its author, Austin Appleby, calls x86_32.
uint32_t MurmurHash(std::string_view bytes, uint32_t hash) {
  const auto size = static_cast<uint32_t>(bytes.size());
  const auto take_word = [&](size_t count) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data(), count);
    bytes.remove_prefix(count);
    return std::rotl(word * 0xCC9E2D51, 15) * 0x1B873593;
  };
  while (bytes.size() >= 4)
    hash = std::rotl(hash ^ take_word(4), 13) * 5 + 0xE6546B64;
  if (!bytes.empty()) hash ^= take_word(bytes.size());
  hash ^= size;
  hash = (hash ^ hash >> 16) * 0x85EBCA6B;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35;
  return hash ^ hash >> 16;
}

}  // namespace

struct MurmurHash3Cpu {
  Status Run(const Call<MurmurHash3Op>& call) const {
    const Tensor& x = call.in.x;
    const size_t size = SizeOf(x.type());
    auto* y = reinterpret_cast<uint32_t*>(call.out.y.mutable_raw());
    for (int64_t i = 0; i < x.size(); ++i) {
      const std::string_view bytes =
          x.type() == ElementType::kString
              ? x.data<std::string_view>()[i]
              : std::string_view(
                    reinterpret_cast<const char*>(x.raw()) + i * size, size);
      y[i] = MurmurHash(bytes, static_cast<uint32_t>(call.op.seed));
    }
    return Ok();
  }
};

}  // namespace tenon::ops
