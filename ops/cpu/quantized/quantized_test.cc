#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/test_values.h"
#include "ops/cpu/quantized/byte_maps.h"
#include "ops/cpu/quantized/byte_pools.h"
#include "ops/cpu/quantized/product.h"
#include "ops/cpu/quantized/quantize.h"
#include "ops/cpu/quantized/scaling.h"

namespace tenon::cpu {
namespace {

using enum ElementType;

using QuantizedTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, QuantizedTest, EveryCpu(), CpuName);

// Random bytes, of which half are an extreme of the type.
struct Bytes {
  Bytes(int64_t count, bool is_signed, int seed) : is_signed(is_signed) {
    for (const uint32_t bits : RandomValues<uint32_t>(count, seed)) {
      const uint8_t extreme = (bits & 512 ? 255 : 0) ^ (is_signed ? 128 : 0);
      data.push_back(bits & 256 ? extreme : bits);
    }
  }

  // Moves most bytes near the zero point, as a network's are. A few stay, and
  // some pairs lie at the limit of what 16 bits can multiply.
  void Concentrate(int64_t first, int64_t count, int zero_point) {
    const int lowest = is_signed ? -128 : 0;
    for (int64_t i = first; i < first + count; ++i) {
      const int offset = i / 2 % 89 == 0 ? 64 - data[i] % 2 : data[i] % 19 - 9;
      if (i % 211 != 0)
        data[i] = std::clamp(zero_point + offset, lowest, lowest + 255);
    }
  }

  int32_t operator[](int64_t i) const {
    return is_signed ? static_cast<int8_t>(data[i]) : data[i];
  }
  ByteArray array() const { return {data.data(), is_signed}; }
  std::vector<float> floats() const {
    std::vector<float> values(data.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = (*this)[i];
    return values;
  }

  std::vector<uint8_t> data;
  bool is_signed;
};

// Random weights, packed, with a zero point for each column.
struct Weights {
  Weights(const WeightLayout& layout, bool is_signed, ThreadPool& pool,
          bool is_symmetric = false)
      : values(
            layout.matrices * layout.depth() * layout.columns / layout.merged,
            is_signed, 3),
        zero_points(
            Bytes(layout.matrices * layout.columns, is_signed, 4).floats()),
        panels(layout.packed_bytes()) {
    if (is_symmetric) std::ranges::fill(zero_points, is_signed ? 0 : 128);
    PackWeights(layout, values.array(), panels.data(), pool);
  }

  PackedWeights packed() const {
    return {panels.data(), zero_points.data(), values.is_signed};
  }

  Bytes values;
  std::vector<float> zero_points;
  std::vector<int8_t> panels;
};

template <typename T>
IntegerOutput OutputTo(std::vector<T>& values, int64_t stride) {
  return {.type = kElementTypeOf<T>,
          .data = reinterpret_cast<std::byte*>(values.data()),
          .stride = stride};
}

std::vector<float> Scales(int64_t count, int seed) {
  std::vector<float> scales = RandomValues<float>(count, seed);
  for (float& scale : scales) scale += 1.5F;
  return scales;
}

// A is [2, 1, rows, depth] and B is [1, 3, depth, columns].
void CheckProduct(int64_t rows, int64_t columns, int64_t depth, bool a_signed,
                  bool b_signed, bool is_concentrated, ThreadPool& pool) {
  const IntegerProduct product = {
      rows, WeightLayout::OfMatrices(3, depth, columns), {2, 1}, {1, 3}};
  Bytes a(2 * rows * depth, a_signed, 1);
  const std::vector<float> a_zero = Bytes(2 * rows, a_signed, 2).floats();
  for (int64_t row = 0; is_concentrated && row < 2 * rows; ++row)
    a.Concentrate(row * depth, depth, static_cast<int>(a_zero[row]));
  const Weights b(product.b_layout, b_signed, pool);
  const std::vector<float> a_scales = Scales(2 * rows, 5);
  const std::vector<float> b_scales = Scales(3 * columns, 6);
  const float scale = 500.0F * (depth + 1);

  std::vector<int32_t> sums(6 * rows * columns), expected_sums;
  std::vector<int8_t> bytes(sums.size()), expected_bytes;
  IntegerOutput quantized = OutputTo(bytes, columns);
  quantized.row_scales = a_scales.data();
  quantized.column_scales = b_scales.data();
  quantized.scale = scale;
  quantized.zero_point = -7;
  const Buffer scratch = *Host().Allocate(product.ScratchBytes(pool.threads()));
  for (const IntegerOutput& output : {OutputTo(sums, columns), quantized}) {
    product.Run(a.array(), a_zero.data(), b.packed(), output, scratch.get(),
                pool);
  }

  for (int64_t at = 0; at < std::ssize(sums); ++at) {
    const int64_t matrix = at / columns / rows, j = at % columns;
    const int64_t row = matrix / 3 * rows + at / columns % rows;
    const int64_t column = matrix % 3 * columns + j;
    int64_t sum = 0;
    for (int64_t k = 0; k < depth; ++k) {
      sum += (a[row * depth + k] - static_cast<int>(a_zero[row])) *
             (b.values[(matrix % 3 * depth + k) * columns + j] -
              static_cast<int>(b.zero_points[column]));
    }
    const float factor = a_scales[row] * b_scales[column] / scale;
    expected_sums.push_back(sum);
    expected_bytes.push_back(
        std::clamp(std::nearbyint(sum * factor) - 7, -128.0F, 127.0F));
  }
  EXPECT_EQ(sums, expected_sums);
  EXPECT_EQ(bytes, expected_bytes);
}

TEST_P(QuantizedTest, ProductMatchesPlainLoop) {
  constexpr int64_t kExtents[][3] = {{1, 1, 1},   {1, 300, 33},  {2, 7, 0},
                                     {3, 33, 64}, {4, 16, 5},    {5, 47, 2},
                                     {103, 9, 7}, {14, 3, 2801}, {7, 130, 301}};
  ThreadPool one(1), three(3);
  for (const auto& [rows, columns, depth] : kExtents) {
    for (int kind = 0; kind < 8; ++kind) {
      SCOPED_TRACE(testing::Message() << rows << "x" << columns << "x" << depth
                                      << ", kind " << kind);
      CheckProduct(rows, columns, depth, kind & 1, kind & 2, kind & 4,
                   kind % 3 == 0 ? three : one);
    }
  }
}

// Rows and columns that each repeat one value make the largest sums that their
// magnitudes allow. A row's value grows with it, from the zero point.
TEST_P(QuantizedTest, ProductOfConstantLinesIsExact) {
  constexpr int64_t kRows = 256, kColumns = 128, kDepth = 516;
  constexpr int8_t kWeights[] = {-128, 127, -127, 0};
  const IntegerProduct product = {
      kRows, WeightLayout::OfMatrices(1, kDepth, kColumns)};
  ThreadPool pool(1);
  std::vector<uint8_t> a(kRows * kDepth), b(kDepth * kColumns);
  for (size_t i = 0; i < b.size(); ++i) b[i] = kWeights[i % 4];
  std::vector<int8_t> panels(product.b_layout.packed_bytes());
  PackWeights(product.b_layout, {b.data(), true}, panels.data(), pool);
  const std::vector<float> b_zero(kColumns);
  const Buffer scratch = *Host().Allocate(product.ScratchBytes(1));
  for (const int zero_point : {0, 128, 255}) {
    // With gaps, large values also come in long runs.
    for (const int64_t period : {1, 2, 12, 43}) {
      for (int64_t i = 0; i < kRows * kDepth; ++i)
        a[i] = i % kDepth % period == 0 ? i / kDepth : zero_point;
      const std::vector<float> a_zero(kRows, zero_point);
      std::vector<int32_t> sums(kRows * kColumns), expected;
      product.Run({a.data()}, a_zero.data(),
                  {panels.data(), b_zero.data(), true},
                  OutputTo(sums, kColumns), scratch.get(), pool);
      for (int64_t i = 0; i < kRows * kColumns; ++i) {
        expected.push_back((i / kColumns - zero_point) * kWeights[i % 4] *
                           CeilDiv(kDepth, period));
      }
      EXPECT_EQ(sums, expected) << zero_point << ", period " << period;
    }
  }
}

// Rows that are alike, but far from the zero point, and a few that are not.
TEST_P(QuantizedTest, ProductOfSimilarRowsIsExact) {
  constexpr int64_t kRows = 45, kColumns = 131, kDepth = 70;
  const IntegerProduct product = {
      kRows, WeightLayout::OfMatrices(1, kDepth, kColumns)};
  ThreadPool pool(1);
  const Weights b(product.b_layout, true, pool);
  const Bytes typical(kDepth, false, 1);
  Bytes a(kRows * kDepth, false, 2);
  for (int64_t i = 2 * kDepth; i < kRows * kDepth; ++i)
    a.Concentrate(i, 1, typical[i % kDepth]);
  const std::vector<float> a_zero(kRows, 9);
  std::vector<int32_t> sums(kRows * kColumns), expected(sums.size());
  product.Run(a.array(), a_zero.data(), b.packed(), OutputTo(sums, kColumns),
              Host().Allocate(product.ScratchBytes(1))->get(), pool);
  for (int64_t i = 0; i < kRows * kColumns; ++i) {
    const int64_t row = i / kColumns, j = i % kColumns;
    for (int64_t k = 0; k < kDepth; ++k) {
      expected[i] +=
          (a[row * kDepth + k] - 9) *
          (b.values[k * kColumns + j] - static_cast<int>(b.zero_points[j]));
    }
  }
  EXPECT_EQ(sums, expected);
}

struct ConvCase {
  const char* name;
  Window window;
  int64_t groups, filters, channels;
};

constexpr int kConvZeroPoint = 117;

// Without the bias.
std::vector<int32_t> PlainConv(const ConvCase& test, const Bytes& x,
                               const Weights& w) {
  const auto& [name, window, groups, filters, channels] = test;
  const int64_t taps = KernelTaps(window);
  std::vector<int32_t> sums;
  for (int64_t at = 0; at < window.images * window.output_pixels(); ++at) {
    const std::vector<PlainTap> plain = PlainTaps(window, at);
    for (int64_t filter = 0; filter < groups * filters; ++filter) {
      int32_t sum = 0;
      for (int64_t k = 0; k < channels * taps; ++k) {
        const PlainTap& tap = plain[k % taps];
        if (!tap.on_input) continue;
        sum +=
            (x[(tap.pixel * groups + filter / filters) * channels + k / taps] -
             kConvZeroPoint) *
            (w.values[filter * channels * taps + k] -
             static_cast<int>(w.zero_points[filter]));
      }
      sums.push_back(sum);
    }
  }
  return sums;
}

// As a network's, the input may be near its zero point and the weights
// symmetric.
void CheckConv(const ConvCase& test, bool is_signed, bool is_usual,
               ThreadPool& pool) {
  SCOPED_TRACE(testing::Message() << test.name << is_signed << is_usual);
  const auto& [name, window, groups, filters, channels] = test;
  const int64_t columns = groups * filters;
  const WeightLayout layout = WeightLayout::OfFilters(
      groups, filters, channels, KernelTaps(window), window.axes.back().kernel);
  const IntegerConv conv = {window,
                            is_usual ? layout.WithGroupsMerged() : layout};
  Bytes x(window.images * window.input_pixels() * groups * channels, is_signed,
          1);
  if (is_usual) x.Concentrate(0, std::ssize(x.data), kConvZeroPoint);
  const Weights w(conv.layout, !is_signed, pool, is_usual);
  const std::vector<int32_t> plain = PlainConv(test, x, w);

  std::vector<int32_t> sums(plain.size()), expected_sums;
  const std::vector<int32_t> bias = RandomValues<int32_t>(columns, 2);
  IntegerOutput exact = OutputTo(sums, columns);
  exact.bias = bias.data();

  // Powers of two keep the floats exact. A large factor takes the slow way.
  std::vector<int8_t> bytes(plain.size()), expected_bytes;
  std::vector<float> scales, shifts;
  for (int64_t j = 0; j < columns; ++j) {
    scales.push_back(j == 66 ? 1 : std::ldexp(1.0F, -7 - j % 6));
    shifts.push_back(j % 11 - 5);
  }
  IntegerOutput quantized = OutputTo(bytes, columns);
  quantized.column_scales = scales.data();
  quantized.scale = 0.5;
  quantized.zero_point = -7;
  quantized.epilogue = {.bias = shifts.data(),
                        .activation = Activation::Clamp(-50.25F, 70)};

  // It is its own residual.
  std::vector<float> floats(plain.size(), 3), expected_floats;
  IntegerOutput real = OutputTo(floats, columns);
  real.column_scales = scales.data();
  real.epilogue = {shifts.data(), floats.data(), columns,
                   quantized.epilogue->activation};

  const Buffer scratch = *Host().Allocate(conv.ScratchBytes(pool.threads()));
  for (const IntegerOutput& output : {exact, quantized, real})
    conv.Run(x.array(), kConvZeroPoint, w.packed(), output, scratch.get(),
             pool);
  for (size_t i = 0; i < plain.size(); ++i) {
    const size_t j = i % columns;
    expected_sums.push_back(static_cast<int32_t>(int64_t{plain[i]} + bias[j]));
    const float sum = plain[i] * scales[j] + shifts[j];
    expected_floats.push_back(std::clamp(sum + 3, -50.25F, 70.0F));
    const float y = std::clamp(sum, -50.25F, 70.0F);
    expected_bytes.push_back(std::min(std::nearbyint(2 * y) - 7, 127.0F));
  }
  EXPECT_EQ(sums, expected_sums);
  EXPECT_EQ(bytes, expected_bytes);
  EXPECT_EQ(floats, expected_floats);
}

TEST_P(QuantizedTest, ConvMatchesPlainLoop) {
  const ConvCase cases[] = {
      {"pointwise", {2, {Axis(13, 1), Axis(11, 1)}}, 1, 37, 19},
      {"windows of padding alone", {1, {Axis(3, 1, 1, 2, 1)}}, 1, 5, 3},
      {"3x3", SquareWindow(7, 3, 1), 1, 35, 21},
      {"stem", SquareWindow(23, 7, 2), 1, 8, 3},
      {"kernel wider than the image", SquareWindow(2, 7, 1), 1, 4, 2},
      {"dilated",
       {2, {Axis(9, 3, 1, 2, 3, 2), Axis(8, 2, 2, 0, 4, 3)}},
       1,
       7,
       5},
      {"3-D", {2, {Axis(4, 2), Axis(5, 3, 2, 1, 1), Axis(6, 3)}}, 1, 6, 4},
      {"grouped", SquareWindow(6, 3, 1), 3, 19, 9},
      {"channel multiplier", SquareWindow(6, 3, 2), 5, 2, 1},
      {"depthwise", SquareWindow(5, 3, 1), 275, 1, 1},
      {"long depthwise", {2, {Axis(90, 5, 2, 2, 1, 2)}}, 11, 1, 1},
      {"many filters", SquareWindow(5, 3, 1), 1, 70, 12},
      {"blocks across images",
       {9, {Axis(6, 3, 1, 1, 1), Axis(5, 3, 1, 1, 1)}},
       1,
       3,
       4},
      {"unpadded", {1, {Axis(20, 3), Axis(19, 3)}}, 1, 3, 3},
      {"patches", {2, {Axis(9, 4, 4), Axis(8, 4, 4)}}, 1, 5, 3},
      {"strided pointwise", SquareWindow(9, 1, 2), 1, 5, 8},
      {"dilated whole steps", {1, {Axis(30, 3, 1, 2, 2, 2)}}, 1, 5, 8},
      {"vast padding", {1, {Axis(3, 2, 1 << 30, 1 << 30, 1 << 30)}}, 1, 2, 3},
      {"odd tiles", {2, {Axis(7, 3, 1, 1, 1), Axis(8, 3, 1, 2, 1)}}, 1, 67, 16},
      {"blocks of tiles", {1, {Axis(18, 3), Axis(16, 3)}}, 1, 3, 36},
      {"grouped tiles", SquareWindow(8, 3, 1), 3, 5, 20},
      {"small groups", SquareWindow(8, 3, 1), 8, 4, 4},
      {"many rows and filters", SquareWindow(13, 3, 2), 1, 131, 7},
      {"narrow depthwise", SquareWindow(24, 3, 1), 8, 1, 1},
      {"depthwise of 1.5 vectors", SquareWindow(12, 5, 1), 24, 1, 1},
      {"unpadded depthwise", {1, {Axis(1201, 2)}}, 16, 1, 1},
      {"sparse depthwise",
       {1, {Axis(40, 2, 9), Axis(40, 3, 7, 1, 1)}},
       70,
       1,
       1},
      {"no channels", SquareWindow(3, 3, 1), 1, 2, 0},
  };
  ThreadPool one(1), three(3);
  for (const ConvCase& test : cases) {
    for (int kind = 0; kind < 4; ++kind)
      CheckConv(test, kind & 1, kind & 2, kind % 3 == 0 ? three : one);
  }
}

// Winograd's method has less room than the direct one.
TEST_P(QuantizedTest, ConvOfExtremesIsExact) {
  const Window window = {1, {Axis(8, 3), Axis(10, 3)}};
  ThreadPool pool(1);
  for (const int64_t channels : {916, 920}) {
    const IntegerConv conv = {window,
                              WeightLayout::OfFilters(1, 2, channels, 9, 3)};
    const std::vector<uint8_t> x(window.input_pixels() * channels, 255);
    // Less these zero points, the filters are all -255 and all 255.
    std::vector<uint8_t> w(9 * channels, 128);
    w.resize(2 * w.size(), 127);
    const float zero_points[] = {127, -128};
    std::vector<int8_t> panels(conv.layout.packed_bytes());
    PackWeights(conv.layout, {w.data(), true}, panels.data(), pool);
    std::vector<int32_t> sums(2 * window.output_pixels());
    conv.Run({x.data()}, 0, {panels.data(), zero_points, true},
             OutputTo(sums, 2), Host().Allocate(conv.ScratchBytes(1))->get(),
             pool);
    for (size_t i = 0; i < sums.size(); ++i)
      ASSERT_EQ(sums[i], (i % 2 == 0 ? -9 : 9) * channels * 255 * 255);
  }
}

TEST_P(QuantizedTest, LookUpTakesEveryEntry) {
  const Bytes table(256, false, 1);
  std::vector<uint8_t> bytes, expected;
  for (int i = 0; i < 2 * 257 + 21; ++i) {
    bytes.push_back(i % 257);
    expected.push_back(table[bytes.back()]);
  }
  LookUpBytes(std::span(table.data).first<256>(), bytes.data(),
              std::ssize(bytes), bytes.data());
  EXPECT_EQ(bytes, expected);
}

TEST_P(QuantizedTest, SumsAndScalesMatchPlainLoop) {
  constexpr int64_t kRows = 3, kColumns = 149, kCount = kRows * kColumns;
  std::vector<float> factors, shifts;
  for (int j = 0; j < kColumns; ++j) {
    factors.push_back(j == 5 ? NAN : j == 6 ? 1e30F : (j % 9 - 4) / 4.0F);
    shifts.push_back(j % 13 - 6);
  }
  for (const bool is_signed : {false, true}) {
    const SmallInteger type = SmallInteger::Of(is_signed ? kInt8 : kUint8);
    const ByteScale of_a = {type, 0.5, 100}, of_b = {type, 0.25, 3},
                    of_y = {type, 0.5, 9};
    const auto quantized = [&](float y) -> uint8_t {
      if (std::isnan(y)) return type.lowest;
      return static_cast<int>(
          std::clamp<float>(std::nearbyint(2 * std::max(y, -2.0F)) + 9,
                            type.lowest, type.highest));
    };
    const Bytes a(kCount, is_signed, 1), b(kCount, is_signed, 2);
    std::vector<uint8_t> sums(kCount), scaled(kCount);
    AddRun({of_a, of_b, of_y, -2}, kCount, a.data.data(), b.data.data(),
           sums.data());
    ScaleRows({of_a, of_y, factors.data(), shifts.data(), -2}, kRows, kColumns,
              a.data.data(), scaled.data());
    for (int64_t i = 0; i < kCount; ++i) {
      const float x = (a[i] - 100) / 2.0F;
      ASSERT_EQ(sums[i], quantized(x + (b[i] - 3) / 4.0F)) << i;
      ASSERT_EQ(scaled[i],
                quantized(x * factors[i % kColumns] + shifts[i % kColumns]))
          << i;
    }
  }
}

TEST_P(QuantizedTest, ColoursAreInterleaved) {
  constexpr int64_t kPixels = 141, kPlane = 150;
  const std::vector<float> x = RandomValues<float>(kColours * kPlane, 1);
  std::vector<uint8_t> bytes(kColours * kPixels);
  QuantizeColours({SmallInteger::Of(kInt8), 0.007F, -9}, kPixels, x.data(),
                  kPlane, bytes.data());
  for (int64_t i = 0; i < kColours * kPixels; ++i) {
    const float quotient = x[i % kColours * kPlane + i / kColours] / 0.007F;
    ASSERT_EQ(static_cast<int8_t>(bytes[i]),
              std::clamp(std::nearbyint(quotient) - 9, -128.0F, 127.0F));
  }
}

TEST_P(QuantizedTest, PoolsMatchPlainLoop) {
  constexpr int64_t kChannels = 75;
  const Window window = {1, {Axis(23, 2, 5, 2), Axis(24, 3, 6, 1, 1)}};
  ThreadPool pool(1);
  for (const bool is_signed : {false, true}) {
    Bytes x(window.input_pixels() * kChannels, is_signed, 1);
    for (size_t i = 0; i < x.data.size(); i += kChannels)
      x.data[i] = is_signed ? 127 : 255;
    std::vector<uint8_t> maxima(window.output_pixels() * kChannels);
    MaxPoolBytes(window, kChannels, x.array(), maxima.data(),
                 Host().Allocate(WindowSpanScratchBytes(window, 1))->get(),
                 pool);
    for (size_t i = 0; i < maxima.size(); ++i) {
      int most = is_signed ? -128 : 0;
      for (const PlainTap& tap : PlainTaps(window, i / kChannels)) {
        if (tap.on_input)
          most = std::max(most, x[tap.pixel * kChannels + i % kChannels]);
      }
      ASSERT_EQ(maxima[i], static_cast<uint8_t>(most)) << i;
    }
    std::vector<int64_t> totals(kChannels), expected(kChannels);
    AddByteColumns(x.array(), window.input_pixels(), kChannels, kChannels,
                   totals.data());
    for (size_t i = 0; i < x.data.size(); ++i) expected[i % kChannels] += x[i];
    EXPECT_EQ(totals, expected);
  }
}

int64_t ParameterOf(const Granularity& granularity, int64_t position) {
  const auto [outer, extent, inner] = granularity.split;
  const int64_t index = position / inner % extent, block = granularity.block;
  if (block == 0) return index;
  return (position / inner / extent * CeilDiv(extent, block) + index / block) *
             inner +
         position % inner;
}

struct Range {
  ElementType type;
  float lowest, highest;
};

void CheckRoundTrip(const Granularity& granularity, const Range& range,
                    ThreadPool& pool) {
  const auto [outer, extent, inner] = granularity.split;
  const int64_t size = outer * extent * inner, bytes = SizeOf(range.type);
  const auto span = static_cast<int>(range.highest - range.lowest);
  std::vector<float> x = RandomValues<float>(size, 1), scales, zero_points;
  for (int64_t i = 0; i < size; ++i) {
    // Halves over powers of two make many ties.
    x[i] = std::round(x[i] * span * 2) / 2;
    scales.push_back(i % 4 == 3 ? 0.3F : 0.5F * (1 << i % 4));
    zero_points.push_back(range.lowest + (i * 7 + 1) % (span + 1));
  }
  x[1] = NAN, x[2] = INFINITY, x[3] = -INFINITY, x[4] = 1e20F;

  const Quantization<float> quantization = {granularity, scales.data(),
                                            zero_points.data()};
  std::vector<uint8_t> codes(size * bytes), expected_codes(codes.size());
  std::vector<float> y(size), expected_y(size);
  Quantize(quantization, kFloat32, x.data(), range.type, codes.data(), {},
           pool);
  Dequantize(quantization, range.type, codes.data(), kFloat32, y.data(), pool);
  for (int64_t i = 0; i < size; ++i) {
    const int64_t at = ParameterOf(granularity, i);
    const float sum = std::nearbyint(x[i] / scales[at]) + zero_points[at];
    const float value = std::fmin(std::fmax(sum, range.lowest), range.highest);
    const int bits = static_cast<int>(value) & span;
    std::memcpy(&expected_codes[i * bytes], &bits, bytes);
    expected_y[i] = (value - zero_points[at]) * scales[at];
  }
  EXPECT_EQ(codes, expected_codes) << Name(range.type);
  EXPECT_EQ(y, expected_y) << Name(range.type);
}

TEST_P(QuantizedTest, QuantizationMatchesPlainLoop) {
  constexpr Range kRanges[] = {{kUint8, 0, 255},    {kInt8, -128, 127},
                               {kUint16, 0, 65535}, {kInt16, -32768, 32767},
                               {kUint4, 0, 15},     {kInt4, -8, 7},
                               {kUint2, 0, 3},      {kInt2, -2, 1}};
  const Granularity granularities[] = {Granularity::PerTensor(33001),
                                       {{3, 5, 701}},
                                       {{300, 7, 1}},
                                       {{37, 70, 1}, 32},
                                       {{5, 11, 43}, 4},
                                       {{9, 1, 3}, 1}};
  ThreadPool pool(3);
  for (const Granularity& granularity : granularities) {
    for (const Range& range : kRanges) CheckRoundTrip(granularity, range, pool);
  }
}

}  // namespace
}  // namespace tenon::cpu
