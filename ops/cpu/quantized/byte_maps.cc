#include "ops/cpu/quantized/byte_maps.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/byte_maps.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <typename Map>
HWY_INLINE void MapBytes(const uint8_t* source, int64_t count, uint8_t* target,
                         const Map& map) {
  const ByteTag tag;
  int64_t i = 0;
  for (; i + kByteLanes <= count; i += kByteLanes)
    hn::StoreU(map(hn::LoadU(tag, source + i)), tag, target + i);
  if (i == count) return;
  hn::StoreN(map(hn::LoadN(tag, source + i, count - i)), tag, target + i,
             count - i);
}

#if HWY_TARGET == HWY_AVX3
// Without VBMI the narrowest lanes that cross a vector have 16 bits. So entry i
// shares a word with entry i + 128, and even and odd bytes are looked up apart.
class VectorTable {
 public:
  explicit VectorTable(const uint8_t* table) {
    constexpr hn::Rebind<uint8_t, WordTag> kHalf;
    for (int i = 0; i < 4; ++i) {
      const auto part = [&](int first) HWY_ATTR {
        return hn::PromoteTo(WordTag(), hn::LoadU(kHalf, table + first));
      };
      words_[i] = hn::Or(part(32 * i), hn::ShiftLeft<8>(part(32 * i + 128)));
    }
  }

  HWY_INLINE ByteVector operator()(ByteVector bytes) const {
    const Words even = Find(hn::BitCast(WordTag(), bytes));
    const Words odd = Find(hn::ShiftRight<8>(hn::BitCast(WordTag(), bytes)));
    const auto join = [](Words high, Words low) HWY_ATTR {
      return hn::OddEven(hn::BitCast(ByteTag(), high),
                         hn::BitCast(ByteTag(), low));
    };
    return hn::IfThenElse(hn::TestBit(bytes, hn::Set(ByteTag(), 128)),
                          join(odd, hn::ShiftRight<8>(even)),
                          join(hn::ShiftLeft<8>(odd), even));
  }

 private:
  using WordTag = hn::RebindToUnsigned<PairTag>;
  using Words = hn::Vec<WordTag>;

  // By the low seven bits of each index.
  HWY_INLINE Words Find(Words index) const {
    const auto half = [&](int first) HWY_ATTR {
      return Words{_mm512_permutex2var_epi16(words_[first].raw, index.raw,
                                             words_[first + 1].raw)};
    };
    return hn::IfThenElse(hn::TestBit(index, hn::Set(WordTag(), 64)), half(2),
                          half(0));
  }

  Words words_[4];
};
#elif HWY_TARGET == HWY_AVX2
// A shuffle reads 16 entries by an index's low four bits, or gives zero if its
// top bit is set. The three bits between choose among the results.
class VectorTable {
 public:
  explicit VectorTable(const uint8_t* table) : table_(table) {}

  HWY_INLINE ByteVector operator()(ByteVector bytes) const {
    return Find<3>(bytes, 0);
  }

 private:
  template <int kBits>
  HWY_INLINE ByteVector Find(ByteVector bytes, int first) const {
    const ByteTag tag;
    if constexpr (kBits == 0) {
      return hn::Or(
          hn::TableLookupBytesOr0(hn::LoadDup128(tag, table_ + first), bytes),
          hn::TableLookupBytesOr0(hn::LoadDup128(tag, table_ + first + 128),
                                  hn::Xor(bytes, hn::Set(tag, 128))));
    } else {
      constexpr hn::RebindToSigned<ByteTag> kSigned;
      const auto choice =
          hn::ShiftLeft<4 - kBits>(hn::BitCast(PairTag(), bytes));
      const auto half = [&](int from) HWY_ATTR {
        return hn::BitCast(kSigned, Find<kBits - 1>(bytes, from));
      };
      return hn::BitCast(
          tag, hn::IfNegativeThenElse(hn::BitCast(kSigned, choice),
                                      half(first + (8 << kBits)), half(first)));
    }
  }

  const uint8_t* table_;
};
#elif HWY_ARCH_ARM_A64
// TBX reads 64 entries, and leaves a lane alone if its index lies beyond them.
class VectorTable {
 public:
  explicit VectorTable(const uint8_t* table) {
    for (int i = 0; i < 4; ++i) quarters_[i] = vld1q_u8_x4(table + 64 * i);
  }

  HWY_INLINE ByteVector operator()(ByteVector bytes) const {
    uint8x16_t found = vqtbl4q_u8(quarters_[0], bytes.raw);
#pragma unroll
    for (int i = 1; i < 4; ++i)
      found = vqtbx4q_u8(found, quarters_[i], bytes.raw ^ vdupq_n_u8(64 * i));
    return ByteVector(found);
  }

 private:
  uint8x16x4_t quarters_[4];
};
#endif

}  // namespace

void FlipBytes(const uint8_t* source, int64_t count, uint8_t* target) {
  MapBytes(source, count, target, [](ByteVector bytes) HWY_ATTR {
    return hn::Xor(bytes, hn::Set(ByteTag(), 128));
  });
}

void LookUp(const uint8_t* table, const uint8_t* source, int64_t count,
            uint8_t* target) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
  MapBytes(source, count, target, VectorTable(table));
#else
  for (int64_t i = 0; i < count; ++i) target[i] = table[source[i]];
#endif
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void CopyUnsigned(ByteArray source, int64_t count, uint8_t* target) {
  if (source.is_signed)
    return TENON_DISPATCH(FlipBytes)(source.data, count, target);
  std::copy_n(source.data, count, target);
}

void LookUpBytes(std::span<const uint8_t, 256> table, const uint8_t* source,
                 int64_t count, uint8_t* target) {
  TENON_DISPATCH(LookUp)(table.data(), source, count, target);
}

}  // namespace tenon::cpu
#endif
