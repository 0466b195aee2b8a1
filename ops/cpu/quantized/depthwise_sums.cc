// A vector of bytes holds one tap of many channels. Interleaving those of a few
// taps brings each channel's taps into one lane, where a dot product adds them.
// That leaves the sums in block order (byte_vectors-inl.h), which narrowing
// them to bytes undoes.

#include "ops/cpu/quantized/depthwise_sums.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/quantized/neon_dot.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/depthwise_sums.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"
#include "ops/cpu/quantized/requantizer-inl.h"
#include "ops/cpu/quantized/vnni-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// A 32-bit lane for each byte of a vector.
struct Lanes {
  SumVector vectors[4];
};

// Moves kByteLanes words between the channels' order and block order.
template <bool kToBlocks>
HWY_INLINE void Reorder(const void* from, void* to) {
  constexpr int kBlocks = kSumLanes / 4, kBlockBytes = 16;
#pragma unroll
  for (int plain = 0; plain < 4 * kBlocks; ++plain) {
    const int blocked = plain % 4 * kBlocks + plain / 4;
    std::memcpy(
        static_cast<char*>(to) + (kToBlocks ? blocked : plain) * kBlockBytes,
        static_cast<const char*>(from) +
            (kToBlocks ? plain : blocked) * kBlockBytes,
        kBlockBytes);
  }
}

// The ways to multiply. Spread takes unsigned bytes, a vector for each tap.

// Two taps in 16 bits, which also hold a weight less its zero point.
struct PairDot {
  static constexpr int kTaps = 2;

  static HWY_INLINE Lanes Spread(const ByteVector (&taps)[kTaps]) {
    // NEON multiplies the halves of a vector, and others its pairs of lanes.
    using Part = std::conditional_t<HWY_ARCH_ARM_A64, uint32_t, uint8_t>;
    constexpr hn::Repartition<Part, ByteTag> kParts;
    const ByteTag tag;
    const auto a = hn::BitCast(kParts, taps[0]),
               b = hn::BitCast(kParts, taps[1]);
    const ByteVector low = hn::BitCast(tag, hn::InterleaveLower(a, b));
    const ByteVector high = hn::BitCast(tag, hn::InterleaveUpper(kParts, a, b));
    const ByteVector zero = hn::Zero(tag);
    return {hn::BitCast(SumTag(), hn::InterleaveLower(low, zero)),
            hn::BitCast(SumTag(), hn::InterleaveUpper(tag, low, zero)),
            hn::BitCast(SumTag(), hn::InterleaveLower(high, zero)),
            hn::BitCast(SumTag(), hn::InterleaveUpper(tag, high, zero))};
  }
  static HWY_INLINE SumVector Subtract(SumVector a, SumVector b) {
    return hn::BitCast(SumTag(), hn::Sub(hn::BitCast(PairTag(), a),
                                         hn::BitCast(PairTag(), b)));
  }
  static HWY_INLINE void Add(SumVector x, SumVector weights, SumVector& sum) {
    const PairVector a = hn::BitCast(PairTag(), x),
                     b = hn::BitCast(PairTag(), weights);
#if HWY_ARCH_ARM_A64
    sum.raw = vmlal_s16(sum.raw, vget_low_s16(a.raw), vget_low_s16(b.raw));
    sum.raw = vmlal_high_s16(sum.raw, a.raw, b.raw);
#else
    sum = hn::Add(sum, hn::WidenMulPairwiseAdd(SumTag(), a, b));
#endif
  }
};

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
// Four taps in bytes, for weights whose zero point is that of an int8.
struct QuadDot {
  static constexpr int kTaps = 4;

  static HWY_INLINE Lanes Spread(const ByteVector (&taps)[kTaps]) {
    const auto& [a, b, c, d] = taps;
    const ByteTag bytes;
    const PairTag pairs;
    const PairVector low_ab = hn::BitCast(pairs, hn::InterleaveLower(a, b));
    const PairVector low_cd = hn::BitCast(pairs, hn::InterleaveLower(c, d));
    const PairVector high_ab =
        hn::BitCast(pairs, hn::InterleaveUpper(bytes, a, b));
    const PairVector high_cd =
        hn::BitCast(pairs, hn::InterleaveUpper(bytes, c, d));
    return {
        hn::BitCast(SumTag(), hn::InterleaveLower(low_ab, low_cd)),
        hn::BitCast(SumTag(), hn::InterleaveUpper(pairs, low_ab, low_cd)),
        hn::BitCast(SumTag(), hn::InterleaveLower(high_ab, high_cd)),
        hn::BitCast(SumTag(), hn::InterleaveUpper(pairs, high_ab, high_cd))};
  }
  static HWY_INLINE SumVector Subtract(SumVector a, SumVector b) {
    return hn::BitCast(SumTag(), hn::Sub(hn::BitCast(ByteTag(), a),
                                         hn::BitCast(ByteTag(), b)));
  }
#if HWY_ARCH_ARM_A64
  static constexpr CpuFeatures kNeeds = kDotProductNeeds;

  // It takes 128 from each input, and so from their zero point too.
  static HWY_INLINE void Add(SumVector x, SumVector weights, SumVector& sum) {
    AddDots(sum.raw, vreinterpretq_s8_s32(x.raw) ^ -128,
            vreinterpretq_s8_s32(weights.raw));
  }
#else
  static constexpr CpuFeatures kNeeds = kVnniNeeds;

  static HWY_INLINE void Add(SumVector x, SumVector weights, SumVector& sum) {
    AddQuadProducts(x, weights, sum);
  }
#endif
};
#endif

// Some neighbouring channels of a block.
struct Chunk {
  int64_t first;
  int64_t count;
  // For each step of Dot::kTaps taps. Those after the last tap are zero.
  Lanes* weights;
  // The bias, less what the input's zero point adds.
  Lanes starts;
};

template <typename Dot>
void PrepareChunk(const DepthwiseBlock& block, const int32_t* bias,
                  Chunk& chunk) {
  const ByteTag tag;
  // Weights are made unsigned here, like their zero points.
  HWY_ALIGN uint8_t zero_points[kByteLanes] = {};
  const float* const given = block.weights.zero_points + chunk.first;
  for (int64_t j = 0, up = 128 - block.weights.shift(); j < chunk.count; ++j)
    zero_points[j] = static_cast<int32_t>(given[j]) + up;
  const auto spread_evenly = [](ByteVector bytes) HWY_ATTR {
    ByteVector taps[Dot::kTaps];
    std::fill_n(taps, Dot::kTaps, bytes);
    return Dot::Spread(taps);
  };
  const ByteVector zero = hn::Load(tag, zero_points);
  const Lanes weight_zero = spread_evenly(zero);
  const Lanes input_zero = spread_evenly(hn::Set(tag, block.zero_point));

  SumVector excess[4];
  std::fill_n(excess, 4, hn::Zero(SumTag()));
  const auto* const weights =
      reinterpret_cast<const uint8_t*>(block.weights.data) + chunk.first;
  const int64_t taps = std::ssize(block.taps);
  for (int64_t step = 0; step * Dot::kTaps < taps; ++step) {
    ByteVector bytes[Dot::kTaps];
    for (int i = 0; i < Dot::kTaps; ++i) {
      const int64_t tap = step * Dot::kTaps + i;
      bytes[i] = tap >= taps
                     ? zero
                     : hn::Xor(hn::LoadN(tag, weights + tap * block.channels,
                                         chunk.count),
                               hn::Set(tag, 128));
    }
    const Lanes spread = Dot::Spread(bytes);
    for (int v = 0; v < 4; ++v) {
      SumVector& centred = chunk.weights[step].vectors[v];
      centred = Dot::Subtract(spread.vectors[v], weight_zero.vectors[v]);
      Dot::Add(input_zero.vectors[v], centred, excess[v]);
    }
  }
  int32_t starts[kByteLanes] = {};
  if (bias != nullptr) std::copy_n(bias, chunk.count, starts);
  Reorder<true>(starts, &chunk.starts);
  for (int v = 0; v < 4; ++v)
    chunk.starts.vectors[v] = hn::Sub(chunk.starts.vectors[v], excess[v]);
}

// Calls `store(window, sums)`. If kTaps is not 0, it is how many taps there
// are, and their weights stay in registers where there are enough.
template <typename Dot, int kTaps, typename Store>
HWY_INLINE void SumWindows(std::span<const uint8_t* const> starts,
                           std::span<const uint32_t> taps, const Chunk& chunk,
                           Store store) {
  const int64_t count = kTaps != 0 ? kTaps : std::ssize(taps);
  const uint32_t* offsets = taps.data();
  const Lanes* weights = chunk.weights;
  // The compiler must assume that the output overwrites all but locals.
  uint32_t own_offsets[kTaps + 1];
  Lanes own_weights[kTaps / Dot::kTaps + 1];
  if constexpr (kTaps != 0) {
    std::copy_n(offsets, kTaps, own_offsets);
    std::copy_n(weights, CeilDiv(kTaps, Dot::kTaps), own_weights);
    offsets = own_offsets, weights = own_weights;
  }
  const Lanes initial = chunk.starts;
  const int64_t first = chunk.first;
  for (size_t window = 0; window < starts.size(); ++window) {
    const uint8_t* const start = starts[window] + first;
    Lanes sums = initial;
    const auto add = [&](int64_t step, int64_t present) HWY_ATTR {
      ByteVector bytes[Dot::kTaps];
      for (int i = 0; i < Dot::kTaps; ++i) {
        bytes[i] =
            i < present
                ? hn::LoadU(ByteTag(), start + offsets[step * Dot::kTaps + i])
                : bytes[0];
      }
      const Lanes x = Dot::Spread(bytes);
      for (int v = 0; v < 4; ++v)
        Dot::Add(x.vectors[v], weights[step].vectors[v], sums.vectors[v]);
    };
    const int64_t whole = count / Dot::kTaps;
    if constexpr (kTaps != 0) {
#pragma unroll
      for (int64_t step = 0; step < whole; ++step) add(step, Dot::kTaps);
    } else {
#pragma nounroll
      for (int64_t step = 0; step < whole; ++step) add(step, Dot::kTaps);
    }
    if (count % Dot::kTaps != 0) add(whole, count % Dot::kTaps);
    store(window, sums);
  }
}

template <typename Dot, int kTaps>
void RequantizeChunk(const DepthwiseBlock& block, const Chunk& chunk,
                     const Requantizer& plain, const IntegerOutput& output) {
  Requantizer requantizer = plain;
  Reorder<true>(plain.factors, requantizer.factors);
  Reorder<true>(plain.shifts, requantizer.shifts);
  auto* const target = reinterpret_cast<uint8_t*>(output.data);
  const int64_t stride = output.stride, count = chunk.count;
  SumWindows<Dot, kTaps>(block.starts, block.taps, chunk,
                         [&](int64_t window, const Lanes& sums) HWY_ATTR {
                           StoreBytes(requantizer.InBlocks(sums.vectors, 0),
                                      target + window * stride, count);
                         });
}

template <typename Dot>
void StoreChunk(const DepthwiseBlock& block, const Chunk& chunk,
                const IntegerOutput& output) {
  constexpr size_t kWindows = 32;
  HWY_ALIGN int32_t sums[kWindows * kSumColumns];
  for (size_t first = 0; first < block.starts.size(); first += kWindows) {
    const size_t windows = std::min(kWindows, block.starts.size() - first);
    SumWindows<Dot, 0>(block.starts.subspan(first, windows), block.taps, chunk,
                       [&](int64_t window, const Lanes& lanes) HWY_ATTR {
                         Reorder<false>(&lanes, sums + window * kSumColumns);
                       });
    StoreSums(sums, windows, chunk.count, output.From(first, 0));
  }
}

template <typename Dot>
void ConvolveChunks(const DepthwiseBlock& block, const IntegerOutput& whole,
                    std::byte* scratch) {
  for (int64_t first = 0; first < block.channels; first += kByteLanes) {
    const IntegerOutput output = whole.From(0, first);
    Chunk chunk = {first, std::min(kByteLanes, block.channels - first),
                   reinterpret_cast<Lanes*>(scratch)};
    PrepareChunk<Dot>(block, output.bias, chunk);
    Requantizer requantizer;
    if (!requantizer.Prepare(output, chunk.count)) {
      StoreChunk<Dot>(block, chunk, output);
    } else if (block.taps.size() == 9) {
      RequantizeChunk<Dot, 9>(block, chunk, requantizer, output);
    } else {
      RequantizeChunk<Dot, 0>(block, chunk, requantizer, output);
    }
  }
}

}  // namespace

int64_t ChunkChannels() { return kByteLanes; }

void ConvolveBlock(const DepthwiseBlock& block, const IntegerOutput& output,
                   std::byte* scratch) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
  const float* const zero_points = block.weights.zero_points;
  const auto symmetric = static_cast<float>(block.weights.shift());
  if (ActiveFeatures().Has(QuadDot::kNeeds) &&
      std::count(zero_points, zero_points + block.channels, symmetric) ==
          block.channels)
    return ConvolveChunks<QuadDot>(block, output, scratch);
#endif
  ConvolveChunks<PairDot>(block, output, scratch);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

int64_t DepthwiseLanes() { return TENON_DISPATCH(ChunkChannels)(); }

uint64_t DepthwiseScratchBytes(int64_t taps) {
  return CeilDiv(taps, 2) * kSumColumns * sizeof(int32_t);
}

void ConvolveDepthwise(const DepthwiseBlock& block, const IntegerOutput& output,
                       std::byte* scratch) {
  TENON_DISPATCH(ConvolveBlock)(block, output, scratch);
}

}  // namespace tenon::cpu
#endif
