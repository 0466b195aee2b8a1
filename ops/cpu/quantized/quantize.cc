// The work is done a chunk at a time, with the parameters spelled out for each
// of its elements. So the arithmetic is the same for every granularity, and
// keeps whole vectors however short the blocks are.

#include "ops/cpu/quantized/quantize.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "ops/cpu/convert/convert.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/quantized/scaling.h"
#include "runtime/base/function_ref.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kChunkSize = 1024;

template <typename Real>
struct Chunk {
  const void* In(ElementType type, const void* array) const {
    return static_cast<const std::byte*>(array) + position * SizeOf(type);
  }
  void* In(ElementType type, void* array) const {
    return static_cast<std::byte*>(array) + position * SizeOf(type);
  }

  int64_t position;
  int64_t count;
  Real scales[kChunkSize];
  Real zero_points[kChunkSize];
};

// Neighbouring elements whose parameters are consecutive, or else all the same.
struct ParameterRun {
  int64_t first;
  int64_t count;
  bool consecutive;
};

ParameterRun RunAt(const Granularity& granularity, int64_t position) {
  const auto [outer, extent, inner] = granularity.split;
  const int64_t block = granularity.block;
  const int64_t line = position / inner, offset = position % inner;
  const int64_t index = line % extent;
  if (block == 0) {
    if (inner == 1) return {index, extent - index, true};
    return {index, inner - offset, false};
  }
  const int64_t group = line / extent * CeilDiv(extent, block) + index / block;
  if (inner > 1) return {group * inner + offset, inner - offset, true};
  return {group, std::min(block - index % block, extent - index), false};
}

template <typename Real>
void SpellOut(const Quantization<Real>& quantization, Chunk<Real>& chunk) {
  for (int64_t done = 0; done < chunk.count;) {
    const ParameterRun run =
        RunAt(quantization.granularity, chunk.position + done);
    const int64_t count = std::min(run.count, chunk.count - done);
    const auto spell = [&](const Real* from, Real* to) {
      run.consecutive ? std::copy_n(from + run.first, count, to + done)
                      : std::fill_n(to + done, count, from[run.first]);
    };
    spell(quantization.scales, chunk.scales);
    if (quantization.zero_points != nullptr) {
      spell(quantization.zero_points, chunk.zero_points);
    }
    done += count;
  }
}

template <typename Real>
void ForEachChunk(const Quantization<Real>& quantization, ThreadPool& pool,
                  FunctionRef<void(const Chunk<Real>&)> visit) {
  const auto [outer, extent, inner] = quantization.granularity.split;
  const bool per_tensor = extent == 1 && quantization.granularity.block == 0;
  pool.ForEachRange(
      outer * extent * inner, kCheapGrain, [&](int64_t begin, int64_t end) {
        Chunk<Real> chunk;
        std::fill_n(chunk.zero_points, std::min(kChunkSize, end - begin), 0);
        for (int64_t position = begin; position < end; position += kChunkSize) {
          chunk.position = position;
          chunk.count = std::min(kChunkSize, end - position);
          if (position == begin || !per_tensor) SpellOut(quantization, chunk);
          visit(chunk);
        }
      });
}

template <typename Real>
void RoundTo(ElementType precision, Real* values, int64_t count) {
  if (!IsNarrowFloat(precision)) return;
  uint16_t narrow[kChunkSize];
  Convert(kElementTypeOf<Real>, values, precision, narrow, count);
  Convert(precision, narrow, kElementTypeOf<Real>, values, count);
}

template <typename Real>
void Divide(const Chunk<Real>& chunk, ElementType precision, Real* values) {
  Real scales[kChunkSize];
  std::copy_n(chunk.scales, chunk.count, scales);
  RoundTo(precision, scales, chunk.count);
  RoundTo(precision, values, chunk.count);
  for (int64_t i = 0; i < chunk.count; ++i) values[i] /= scales[i];
  RoundTo(precision, values, chunk.count);
}

template <typename Real>
void AddZeroPoints(const Chunk<Real>& chunk, ElementType to, Real* values) {
  if (IsFloat(to)) {
    for (int64_t i = 0; i < chunk.count; ++i) values[i] += chunk.zero_points[i];
    return;
  }
  const SmallInteger type = SmallInteger::Of(to);
  for (int64_t i = 0; i < chunk.count; ++i) {
    const Real sum = std::nearbyint(values[i]) + chunk.zero_points[i];
    values[i] =
        sum > type.lowest ? std::min<Real>(sum, type.highest) : type.lowest;
  }
}

}  // namespace

template <typename Real>
void Quantize(const Quantization<Real>& quantization, ElementType from,
              const void* input, ElementType to, void* output,
              QuantizeOptions options, ThreadPool& pool) {
  constexpr ElementType kReal = kElementTypeOf<Real>;
  if constexpr (std::is_same_v<Real, float>) {
    if (from == kReal && IsInteger(to) && !IsNarrowFloat(options.precision)) {
      const SmallInteger type = SmallInteger::Of(to);
      const auto [outer, extent, inner] = quantization.granularity.split;
      if (BitsOf(to) == 8 && extent == 1 &&
          quantization.granularity.block == 0) {
        const float* zero_point = quantization.zero_points;
        const ByteScale scale = {type, *quantization.scales,
                                 zero_point != nullptr ? *zero_point : 0};
        return pool.ForEachRange(
            outer * inner, kCheapGrain, [&](int64_t begin, int64_t end) {
              QuantizeRun(scale, end - begin,
                          static_cast<const float*>(input) + begin,
                          static_cast<uint8_t*>(output) + begin);
            });
      }
      return ForEachChunk<Real>(quantization, pool, [&](const auto& chunk) {
        QuantizeRun({chunk.count, chunk.scales, chunk.zero_points},
                    static_cast<const float*>(input) + chunk.position, type,
                    chunk.In(to, output));
      });
    }
  }
  ForEachChunk<Real>(quantization, pool, [&](const Chunk<Real>& chunk) {
    Real values[kChunkSize];
    Convert(from, chunk.In(from, input), kReal, values, chunk.count);
    Divide(chunk, options.precision, values);
    // Adding 0 would take the sign from -0.
    if (!IsFloat(to) || quantization.zero_points != nullptr)
      AddZeroPoints(chunk, to, values);
    Convert(kReal, values, to, chunk.In(to, output), chunk.count,
            {.saturate = options.saturate});
  });
}

template void Quantize(const Quantization<float>&, ElementType, const void*,
                       ElementType, void*, QuantizeOptions, ThreadPool&);
template void Quantize(const Quantization<double>&, ElementType, const void*,
                       ElementType, void*, QuantizeOptions, ThreadPool&);

void Dequantize(const Quantization<float>& quantization, ElementType from,
                const void* input, ElementType to, void* output,
                ThreadPool& pool) {
  constexpr ElementType kReal = ElementType::kFloat32;
  ForEachChunk<float>(quantization, pool, [&](const Chunk<float>& chunk) {
    float wide[kChunkSize];
    float* values =
        to == kReal ? static_cast<float*>(output) + chunk.position : wide;
    if (SmallInteger::Includes(from)) {
      DequantizeRun({chunk.count, chunk.scales, chunk.zero_points},
                    SmallInteger::Of(from), chunk.In(from, input), values);
    } else {
      Convert(from, chunk.In(from, input), kReal, values, chunk.count);
      for (int64_t i = 0; i < chunk.count; ++i) {
        values[i] = (values[i] - chunk.zero_points[i]) * chunk.scales[i];
      }
    }
    if (to != kReal) {
      Convert(kReal, values, to, chunk.In(to, output), chunk.count);
    }
  });
}

}  // namespace tenon::cpu
