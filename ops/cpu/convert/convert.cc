// Every value passes through a wide type that holds it exactly: int64, uint64,
// float32 or float64. So each element type needs a reader and a writer, and not
// a loop for each other type.

#include "ops/cpu/convert/convert.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>

#include "ops/cpu/convert/half.h"
#include "ops/cpu/elementwise/loop_nest.h"

namespace tenon::cpu {
namespace {

using enum ElementType;

template <typename From, typename To, typename Function>
void Transform(const void* input, void* output, int64_t count,
               Function function) {
  const From* __restrict from = static_cast<const From*>(input);
  To* __restrict to = static_cast<To*>(output);
  // There are some fifty of these loops, and memory bounds most.
#pragma clang loop interleave_count(1) unroll(disable)
  for (int64_t i = 0; i < count; ++i)
    to[i] = static_cast<To>(function(from[i]));
}

template <typename From, typename To>
void Cast(const void* input, void* output, int64_t count) {
  Transform<From, To>(input, output, count, [](From value) { return value; });
}

// Reads the integers of up to 32 bits.
template <typename Wide>
void ReadSmallInteger(ElementType type, const void* input, Wide* wide,
                      int64_t count) {
  switch (type) {
    case kInt8:
      return Cast<int8_t, Wide>(input, wide, count);
    case kInt16:
      return Cast<int16_t, Wide>(input, wide, count);
    case kInt32:
      return Cast<int32_t, Wide>(input, wide, count);
    case kUint16:
      return Cast<uint16_t, Wide>(input, wide, count);
    case kUint32:
      return Cast<uint32_t, Wide>(input, wide, count);
    case kInt4:
    case kInt2:
      return Transform<uint8_t, Wide>(
          input, wide, count, [sign = 1 << (BitsOf(type) - 1)](uint8_t bits) {
            return (bits ^ sign) - sign;
          });
    default:  // Bool, and the unsigned integers of a byte or less.
      return Cast<uint8_t, Wide>(input, wide, count);
  }
}

void Read(ElementType type, const void* input, int64_t* wide, int64_t count) {
  ReadSmallInteger(type, input, wide, count);
}

void Read(ElementType type, const void* input, double* wide, int64_t count) {
  if (type == kFloat8E8M0) {
    return Transform<uint8_t, double>(input, wide, count, DecodeFloat8E8M0);
  }
  const FloatFormat format = FloatFormat::Of(type);
  const auto decode = [&](uint32_t code) { return format.Decode(code); };
  if (SizeOf(type) == 2)
    return Transform<uint16_t, double>(input, wide, count, decode);
  Transform<uint8_t, double>(input, wide, count, decode);
}

template <typename Target, typename Wide>
void WriteInteger(const Wide* wide, void* output, int64_t count,
                  Target mask = static_cast<Target>(-1)) {
  Transform<Wide, Target>(wide, output, count, [mask](Wide value) {
    return static_cast<Target>(ToInteger<Target>(value)) & mask;
  });
}

// Out of line, since eight loops would each hold a copy.
[[gnu::noinline]] uint32_t Encode(const FloatFormat& format, double value,
                                  bool saturate) {
  return format.Encode(value, saturate);
}

[[gnu::noinline]] uint8_t EncodeScale(double value, ConvertOptions options) {
  return EncodeFloat8E8M0(value, options.saturate, options.round_mode);
}

template <typename Wide>
void WriteNarrowFloat(const Wide* wide, ElementType type, void* output,
                      int64_t count, ConvertOptions options) {
  if (type == kFloat8E8M0) {
    return Transform<Wide, uint8_t>(wide, output, count, [&](Wide value) {
      return EncodeScale(ForRounding(value), options);
    });
  }
  const FloatFormat format = FloatFormat::Of(type);
  const bool saturate = options.saturate && BitsOf(type) == 8;
  const auto encode = [&](Wide value) {
    return Encode(format, ForRounding(value), saturate);
  };
  if (SizeOf(type) == 2)
    return Transform<Wide, uint16_t>(wide, output, count, encode);
  Transform<Wide, uint8_t>(wide, output, count, encode);
}

template <typename Wide>
void Write(const Wide* wide, ElementType type, void* output, int64_t count,
           ConvertOptions options) {
  switch (type) {
    case kBool:
      return Cast<Wide, bool>(wide, output, count);
    case kFloat32:
      return Cast<Wide, float>(wide, output, count);
    case kFloat64:
      return Cast<Wide, double>(wide, output, count);
    case kInt64:
      return WriteInteger<int64_t>(wide, output, count);
    case kUint64:
      return WriteInteger<uint64_t>(wide, output, count);
    case kInt32:
      return WriteInteger<int32_t>(wide, output, count);
    case kUint32:
      return WriteInteger<uint32_t>(wide, output, count);
    case kInt16:
    case kUint16:
      return WriteInteger<uint16_t>(wide, output, count);
    default:
      if (IsFloat(type))
        return WriteNarrowFloat(wide, type, output, count, options);
      return WriteInteger<uint8_t>(wide, output, count,
                                   (1 << BitsOf(type)) - 1);
  }
}

const void* At(ElementType type, const void* array, int64_t index) {
  return static_cast<const std::byte*>(array) + index * SizeOf(type);
}
void* At(ElementType type, void* array, int64_t index) {
  return static_cast<std::byte*>(array) + index * SizeOf(type);
}

template <typename Wide>
void ConvertThrough(ElementType from, const void* input, ElementType to,
                    void* output, int64_t count, ConvertOptions options) {
  constexpr int64_t kBlock = 1024;
  Wide wide[kBlock];
  for (int64_t begin = 0; begin < count; begin += kBlock) {
    const int64_t length = std::min(kBlock, count - begin);
    Read(from, At(from, input, begin), wide, length);
    Write(wide, to, At(to, output, begin), length, options);
  }
}

// Converts between float32 and Half, if those are the types.
template <typename Half>
bool ConvertHalf(ElementType half, ElementType from, const void* input,
                 ElementType to, void* output, int64_t count) {
  if (from == half && to == kFloat32) {
    Widen(static_cast<const Half*>(input), static_cast<float*>(output), count);
    return true;
  }
  if (from == kFloat32 && to == half) {
    Narrow(static_cast<const float*>(input), static_cast<Half*>(output), count);
    return true;
  }
  return false;
}

}  // namespace

void Convert(ElementType from, const void* input, ElementType to, void* output,
             int64_t count, ConvertOptions options) {
  if (count == 0 ||
      ConvertHalf<Float16>(kFloat16, from, input, to, output, count) ||
      ConvertHalf<BFloat16>(kBFloat16, from, input, to, output, count)) {
    return;
  }
  if (from == to) {
    std::memcpy(output, input, count * SizeOf(from));
    return;
  }
  const auto write = [&](const auto* wide) {
    Write(wide, to, output, count, options);
  };
  if (from == kInt64) return write(static_cast<const int64_t*>(input));
  if (from == kUint64) return write(static_cast<const uint64_t*>(input));
  if (from == kFloat32) return write(static_cast<const float*>(input));
  if (from == kFloat64) return write(static_cast<const double*>(input));
  if (IsFloat(from))
    return ConvertThrough<double>(from, input, to, output, count, options);
  if (to == kFloat32)
    return ReadSmallInteger(from, input, static_cast<float*>(output), count);
  ConvertThrough<int64_t>(from, input, to, output, count, options);
}

void Convert(ElementType from, const void* input, ElementType to, void* output,
             int64_t count, ConvertOptions options, ThreadPool& pool) {
  pool.ForEachRange(count, kCheapGrain, [&](int64_t begin, int64_t end) {
    Convert(from, At(from, input, begin), to, At(to, output, begin),
            end - begin, options);
  });
}

}  // namespace tenon::cpu
