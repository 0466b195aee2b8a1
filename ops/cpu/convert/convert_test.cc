#include "ops/cpu/convert/convert.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/every_cpu.h"
#include "runtime/element_type.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {
namespace {

using enum ElementType;

constexpr double kInfinity = HUGE_VAL;

using ConvertTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, ConvertTest, EveryCpu(), CpuName);

// The bits of `value` as a `to`.
template <typename T>
uint64_t Bits(T value, ElementType to, ConvertOptions options = {}) {
  uint64_t bits = 0;
  Convert(kElementTypeOf<T>, &value, to, &bits, 1, options);
  return bits;
}

template <typename T = double>
T Decoded(ElementType from, uint64_t bits) {
  T value;
  Convert(from, &bits, kElementTypeOf<T>, &value, 1);
  return value;
}

struct Format {
  ElementType type;
  uint64_t largest_code;
  double smallest, largest;
  // The codes of what does not fit, without saturation.
  uint64_t infinity, minus_infinity, nan, minus_zero;
};

constexpr Format kFormats[] = {
    {kFloat16, 0x7BFF, 0x1p-24, 65504, 0x7C00, 0xFC00, 0x7E00, 0x8000},
    {kBFloat16, 0x7F7F, 0x1p-133, 0x1.FEp127, 0x7F80, 0xFF80, 0x7FC0, 0x8000},
    {kFloat8E4M3FN, 0x7E, 0x1p-9, 448, 0x7F, 0xFF, 0x7F, 0x80},
    {kFloat8E4M3FNUZ, 0x7F, 0x1p-10, 240, 0x80, 0x80, 0x80, 0},
    {kFloat8E5M2, 0x7B, 0x1p-16, 57344, 0x7C, 0xFC, 0x7E, 0x80},
    {kFloat8E5M2FNUZ, 0x7F, 0x1p-17, 57344, 0x80, 0x80, 0x80, 0},
    {kFloat6E2M3, 0x1F, 0.125, 7.5, 0x1F, 0x3F, 0x20, 0x20},
    {kFloat6E3M2, 0x1F, 0.0625, 28, 0x1F, 0x3F, 0x20, 0x20},
    {kFloat4E2M1, 0x7, 0.5, 6, 0x7, 0xF, 0x8, 0x8},
};

// Checks the value of `code`, and both sides of the tie above it.
template <typename T>
void CheckRounding(ElementType type, uint64_t code) {
  const T low = Decoded<T>(type, code);
  const T high = Decoded<T>(type, code + 1);
  const T tie = low + (high - low) / 2;
  ASSERT_EQ(low, Decoded(type, code));
  ASSERT_EQ(Bits(low, type), code);
  ASSERT_EQ(Bits(std::nextafter(tie, low), type), code);
  ASSERT_EQ(Bits(tie, type), code + code % 2);
  ASSERT_EQ(Bits(std::nextafter(tie, high), type), code + 1);
  ASSERT_EQ(Decoded<T>(type, Bits(-high, type)), -high);
}

TEST_P(ConvertTest, EveryNarrowFloatRoundsToNearestEven) {
  for (const Format& format : kFormats) {
    SCOPED_TRACE(Name(format.type));
    EXPECT_EQ(Decoded(format.type, 1), format.smallest);
    EXPECT_EQ(Decoded(format.type, format.largest_code), format.largest);
    for (uint64_t code = 0; code < format.largest_code; ++code) {
      ASSERT_NO_FATAL_FAILURE(CheckRounding<float>(format.type, code));
      ASSERT_NO_FATAL_FAILURE(CheckRounding<double>(format.type, code));
    }
  }
}

template <typename T>
void CheckSpecialValues(const Format& format) {
  const ElementType type = format.type;
  const ConvertOptions overflow = {.saturate = false};
  for (const T huge : {T{0x1.FFp127}, T{kInfinity}}) {
    EXPECT_EQ(Bits(huge, type, overflow), format.infinity);
    EXPECT_EQ(Bits(-huge, type, overflow), format.minus_infinity);
    EXPECT_EQ(Decoded<T>(type, Bits(-huge, type)),
              BitsOf(type) == 16 ? -kInfinity : -format.largest);
  }
  EXPECT_EQ(Bits(T{NAN}, type), format.nan);
  EXPECT_EQ(std::isnan(Decoded<T>(type, format.nan)), BitsOf(type) >= 8);
  EXPECT_EQ(Bits(T{-0.0}, type), format.minus_zero);
}

TEST_P(ConvertTest, SpecialValuesFollowTheStandard) {
  for (const Format& format : kFormats) {
    SCOPED_TRACE(Name(format.type));
    CheckSpecialValues<float>(format);
    CheckSpecialValues<double>(format);
  }
  for (const ElementType type : {kFloat16, kBFloat16}) {
    for (const uint32_t nan : {0x7F800001u, 0x7FFFFFFFu, 0xFFFFFFFFu}) {
      EXPECT_TRUE(
          std::isnan(Decoded(type, Bits(std::bit_cast<float>(nan), type))));
    }
  }
}

TEST(ConvertScalarTest, Float8E8M0RoundsAsAsked) {
  using enum RoundMode;
  const struct {
    double value;
    ConvertOptions options;
    uint64_t code;
  } kCases[] = {
      {1, {true, kUp}, 127},          {1.1, {true, kUp}, 128},
      {1.9, {true, kDown}, 127},      {1.4, {true, kNearest}, 127},
      {1.5, {true, kNearest}, 128},   {0, {true, kUp}, 0},
      {0, {false, kNearest}, 255},    {kInfinity, {true, kUp}, 254},
      {1e39, {false, kNearest}, 255}, {NAN, {true, kUp}, 255},
  };
  for (const auto& [value, options, code] : kCases) {
    EXPECT_EQ(Bits(value, kFloat8E8M0, options), code) << value;
  }
  EXPECT_EQ(Decoded<float>(kFloat8E8M0, 0), 0x1p-127f);
}

TEST(ConvertScalarTest, IntegersKeepTheirLowBits) {
  EXPECT_EQ(Decoded<int8_t>(kInt16, 200), -56);
  EXPECT_EQ(Decoded<int64_t>(kUint64, INT64_MAX - 1), INT64_MAX - 1);
  EXPECT_EQ(Bits(int8_t{-1}, kUint64), UINT64_MAX);
  EXPECT_EQ(Bits(-9, kInt4), 7u);
  EXPECT_EQ(Decoded<int32_t>(kInt4, 0x8), -8);
  EXPECT_EQ(Decoded<float>(kInt2, 0x3), -1);
}

TEST(ConvertScalarTest, LargeIntegersRoundOnce) {
  // Each is just above a tie, by less than float64 can hold.
  constexpr int64_t kPower = int64_t{1} << 60;
  EXPECT_EQ(Decoded<float>(kInt64, kPower + (kPower >> 24) + 1),
            0x1.000002p60f);
  EXPECT_EQ(Decoded(kBFloat16, Bits(-kPower - (kPower >> 8) - 1, kBFloat16)),
            -0x1.02p60);
  EXPECT_EQ(Decoded(kBFloat16, Bits<uint64_t>(UINT64_MAX, kBFloat16)), 0x1p64);
  EXPECT_EQ(Decoded(kBFloat16, Bits<int64_t>(INT64_MIN, kBFloat16)), -0x1p63);
}

TEST(ConvertScalarTest, FloatsTruncateToIntegers) {
  EXPECT_EQ(Bits(-2.7, kInt8), 0xFEu);
  EXPECT_EQ(Bits(15.0f, kInt4), 0xFu);
  EXPECT_EQ(Bits(4e9, kUint32), 4'000'000'000u);
  EXPECT_EQ(Bits(0x1.8p63, kUint64), uint64_t{3} << 62);
  EXPECT_EQ(Bits(0x1p63, kInt64), uint64_t{INT64_MAX});
  EXPECT_EQ(Bits(-kInfinity, kInt32), 0x80000000u);
  EXPECT_EQ(Bits(NAN, kInt64), 0u);
}

TEST(ConvertScalarTest, OnlyZerosAreFalse) {
  for (const double value : {1e-300, -0.5, 256.0, double{NAN}}) {
    EXPECT_EQ(Bits(value, kBool), 1u);
  }
  EXPECT_EQ(Bits(int64_t{1} << 32, kBool), 1u);
  EXPECT_FALSE(Decoded<bool>(kFloat16, 0x8000));
}

TEST(ConvertScalarTest, OneIsOneInEveryPairOfTypes) {
  std::vector<ElementType> types = {kBool};
  for (int number = 1; number <= kLastElementType; ++number) {
    const auto type = static_cast<ElementType>(number);
    if (IsFloat(type) || IsInteger(type)) types.push_back(type);
  }
  for (const ElementType from : types) {
    for (const ElementType to : types) {
      const uint64_t one = Bits(1, from);
      uint64_t converted = 0;
      Convert(from, &one, to, &converted, 1);
      EXPECT_EQ(Decoded(to, converted), 1) << Name(from) << " to " << Name(to);
    }
  }
}

TEST_P(ConvertTest, LongArraysMatchSingleElements) {
  ThreadPool pool(3);
  std::vector<float> input(40003);
  std::iota(input.begin(), input.end(), -20000.5f);
  for (const ElementType type : {kFloat16, kBFloat16, kInt16}) {
    std::vector<uint16_t> narrow(input.size());
    std::vector<float> wide(input.size());
    Convert(kFloat32, input.data(), type, narrow.data(), input.size(), {},
            pool);
    Convert(type, narrow.data(), kFloat32, wide.data(), input.size(), {}, pool);
    for (size_t i = 0; i < input.size(); ++i) {
      ASSERT_EQ(narrow[i], Bits(double{input[i]}, type));
      ASSERT_EQ(wide[i], Decoded(type, narrow[i]));
    }
  }
}

}  // namespace
}  // namespace tenon::cpu
