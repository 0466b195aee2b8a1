#include "ops/index/cpu_scatter.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "ops/cpu/convert/convert.h"
#include "ops/cpu/copy/dense_copy.h"
#include "ops/cpu/elementwise/element_size.h"
#include "ops/index/grouped_order.h"
#include "ops/shared/extremes.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {
namespace {

using enum ScatterReduction;

// The same columns of every slice. Threads that share the work out by columns
// never meet, whatever positions repeat.
struct Band {
  std::span<const int64_t> positions;
  const std::byte* updates;
  std::byte* output;
  int64_t slice;  // In elements, as is the width.
  int64_t width;
};

void Overwrite(const Band band, size_t element_size) {
  const auto copy = [&](auto size, auto width) {
    const std::byte* update = band.updates;
    for (const int64_t position : band.positions) {
      std::memcpy(band.output + position * band.slice * size, update, width);
      update += band.slice * size;
    }
  };
  if (band.width > 1) return copy(element_size, band.width * element_size);
  cpu::WithElementSize(element_size, [&](auto size) { copy(size, size); });
}

template <typename T, typename Function>
void Combine(const Band band, Function function) {
  const T* update = reinterpret_cast<const T*>(band.updates);
  for (const int64_t position : band.positions) {
    T* target = reinterpret_cast<T*>(band.output) + position * band.slice;
    for (int64_t i = 0; i < band.width; ++i) {
      target[i] = function(target[i], update[i]);
    }
    update += band.slice;
  }
}

template <typename T>
void ReduceReal(const Band& band, ScatterReduction reduction) {
  if (reduction == kMax) return Combine<T>(band, MaxKeepingNan());
  if (reduction == kMin) return Combine<T>(band, MinKeepingNan());
  if (reduction == kAdd) {
    return Combine<T>(band, [](T a, T b) { return WrappingAdd(a, b); });
  }
  Combine<T>(band, [](T a, T b) { return WrappingMultiply(a, b); });
}

template <typename T>
void ReduceComplex(const Band& band, ScatterReduction reduction) {
  using Number = Complex<T>;
  Combine<Number>(band, [reduction](Number a, Number b) -> Number {
    if (reduction == kAdd) return {a.real + b.real, a.imaginary + b.imaginary};
    return {a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
  });
}

void Reduce(const Band& band, ElementType type, ScatterReduction reduction) {
  switch (type) {
    case ElementType::kBool:
      return ReduceReal<uint8_t>(band, reduction == kAdd ? kMax : reduction);
    case ElementType::kInt8:
      return ReduceReal<int8_t>(band, reduction);
    case ElementType::kInt16:
      return ReduceReal<int16_t>(band, reduction);
    case ElementType::kInt32:
      return ReduceReal<int32_t>(band, reduction);
    case ElementType::kInt64:
      return ReduceReal<int64_t>(band, reduction);
    case ElementType::kUint8:
      return ReduceReal<uint8_t>(band, reduction);
    case ElementType::kUint16:
      return ReduceReal<uint16_t>(band, reduction);
    case ElementType::kUint32:
      return ReduceReal<uint32_t>(band, reduction);
    case ElementType::kUint64:
      return ReduceReal<uint64_t>(band, reduction);
    case ElementType::kFloat32:
      return ReduceReal<float>(band, reduction);
    case ElementType::kFloat64:
      return ReduceReal<double>(band, reduction);
    case ElementType::kComplex64:
      return ReduceComplex<float>(band, reduction);
    default:
      assert(type == ElementType::kComplex128);
      return ReduceComplex<double>(band, reduction);
  }
}

void Apply(const Band& whole, ElementType type, ScatterReduction reduction,
           ThreadPool& pool) {
  constexpr int64_t kNarrowestBand = 64;  // At least a cache line.
  const size_t size = SizeOf(type);
  const int64_t grain =
      RoundUp(GrainFor(std::ssize(whole.positions)), kNarrowestBand);
  pool.ForEachRange(whole.slice, grain, [&](int64_t begin, int64_t end) {
    const Band band = {whole.positions, whole.updates + begin * size,
                       whole.output + begin * size, whole.slice, end - begin};
    reduction == kNone ? Overwrite(band, size) : Reduce(band, type, reduction);
  });
}

// Replaces the slice at `target` with the mean of it and the listed slices of
// `updates`. Elements are read as Wide and summed as Total, which cannot
// overflow.
template <typename Wide, typename Total>
void Average(const Tensor& updates, std::span<const int64_t> listed,
             int64_t slice, std::byte* target) {
  constexpr int64_t kChunk = 256;
  const ElementType type = updates.type();
  const size_t size = SizeOf(type);
  const Total terms = listed.size() + 1;
  for (int64_t begin = 0; begin < slice; begin += kChunk) {
    const int64_t count = std::min(kChunk, slice - begin);
    Wide values[kChunk];
    Total totals[kChunk];
    cpu::Convert(type, target + begin * size, kElementTypeOf<Wide>, values,
                 count);
    std::copy_n(values, count, totals);
    for (const int64_t update : listed) {
      cpu::Convert(type, updates.raw() + (update * slice + begin) * size,
                   kElementTypeOf<Wide>, values, count);
      for (int64_t i = 0; i < count; ++i) totals[i] += values[i];
    }
    for (int64_t i = 0; i < count; ++i) {
      values[i] = static_cast<Wide>(totals[i] / terms);
      if constexpr (std::is_integral_v<Wide>)
        values[i] -= totals[i] % terms < 0;
    }
    cpu::Convert(kElementTypeOf<Wide>, values, type, target + begin * size,
                 count);
  }
}

void ApplyMean(std::span<const int64_t> positions, const Tensor& updates,
               int64_t slice, Tensor& output, std::byte* scratch) {
  const ElementType type = output.type();
  const auto average = IsFloat(type) ? Average<double, long double>
                       : type == ElementType::kUint64
                           ? Average<uint64_t, __int128>
                           : Average<int64_t, __int128>;
  ForEachGroup(positions, reinterpret_cast<int64_t*>(scratch),
               [&](int64_t position, std::span<const int64_t> listed) {
                 average(
                     updates, listed, slice,
                     output.mutable_raw() + position * slice * SizeOf(type));
               });
}

// 16-bit floats are only moved as they are. They are reduced in float32.
bool Widens(const Scattering& scattering) {
  return scattering.reduction != kNone && IsNarrowFloat(scattering.data.type());
}

}  // namespace

uint64_t Scattering::ScratchBytes() const {
  if (reduction == kMean) return updates.size() * sizeof(int64_t);
  return Widens(*this) ? (data.size() + updates.size()) * sizeof(float) : 0;
}

void Scattering::Run(std::span<const int64_t> positions, Tensor& output,
                     std::byte* scratch, ThreadPool& pool) const {
  const ElementType type = data.type();
  const int64_t slice =
      updates.size() / std::max<int64_t>(std::ssize(positions), 1);
  if (reduction == kMean) {
    cpu::DenseCopy(data.raw(), output.mutable_raw(), data.bytes(), pool);
    if (slice > 0) ApplyMean(positions, updates, slice, output, scratch);
    return;
  }
  if (!Widens(*this)) {
    cpu::DenseCopy(data.raw(), output.mutable_raw(), data.bytes(), pool);
    return Apply({positions, updates.raw(), output.mutable_raw(), slice}, type,
                 reduction, pool);
  }
  constexpr ElementType kWide = ElementType::kFloat32;
  std::byte* wide_data = scratch;
  std::byte* wide_updates = scratch + data.size() * sizeof(float);
  cpu::Convert(type, data.raw(), kWide, wide_data, data.size(), {}, pool);
  cpu::Convert(type, updates.raw(), kWide, wide_updates, updates.size(), {},
               pool);
  Apply({positions, wide_updates, wide_data, slice}, kWide, reduction, pool);
  cpu::Convert(kWide, wide_data, type, output.mutable_raw(), data.size(), {},
               pool);
}

}  // namespace tenon::ops
