#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/test_values.h"
#include "ops/cpu/quantized/product.h"
#include "ops/cpu/quantized/quantize.h"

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
  Weights(const WeightLayout& layout, bool is_signed, ThreadPool& pool)
      : values(layout.matrices * layout.depth() * layout.columns, is_signed, 3),
        zero_points(
            Bytes(layout.matrices * layout.columns, is_signed, 4).floats()),
        panels(layout.packed_bytes()) {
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
                  bool b_signed, ThreadPool& pool) {
  const IntegerProduct product = {
      rows, WeightLayout::OfMatrices(3, depth, columns), {2, 1}, {1, 3}};
  const Bytes a(2 * rows * depth, a_signed, 1);
  const std::vector<float> a_zero = Bytes(2 * rows, a_signed, 2).floats();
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
  constexpr int64_t kExtents[][3] = {{1, 1, 1},   {1, 300, 33}, {2, 7, 0},
                                     {3, 33, 64}, {4, 16, 5},   {5, 47, 2},
                                     {103, 9, 7}, {14, 3, 2801}};
  ThreadPool pool(3);
  for (const auto& [rows, columns, depth] : kExtents) {
    for (int signs = 0; signs < 4; ++signs) {
      SCOPED_TRACE(testing::Message() << rows << "x" << columns << "x" << depth
                                      << ", signs " << signs);
      CheckProduct(rows, columns, depth, signs & 1, signs & 2, pool);
    }
  }
}

struct ConvCase {
  const char* name;
  Window window;
  int64_t groups, filters, channels;
};

void CheckConv(const ConvCase& test, bool is_signed, ThreadPool& pool) {
  const auto& [name, window, groups, filters, channels] = test;
  const int64_t taps = KernelTaps(window), columns = groups * filters;
  const IntegerConv conv = {
      window, WeightLayout::OfFilters(groups, filters, channels, taps)};
  const Bytes x(window.images * window.input_pixels() * groups * channels,
                is_signed, 1);
  const Weights w(conv.layout, !is_signed, pool);
  const std::vector<int32_t> bias = RandomValues<int32_t>(columns, 2);
  constexpr int kZeroPoint = 117;

  std::vector<int32_t> sums(window.images * window.output_pixels() * columns);
  IntegerOutput output = OutputTo(sums, columns);
  output.bias = bias.data();
  conv.Run(x.array(), kZeroPoint, w.packed(), output,
           Host().Allocate(conv.ScratchBytes(pool.threads()))->get(), pool);

  std::vector<int32_t> expected;
  for (int64_t pixel = 0; pixel < std::ssize(sums) / columns; ++pixel) {
    const std::vector<PlainTap> plain = PlainTaps(window, pixel);
    for (int64_t filter = 0; filter < columns; ++filter) {
      int64_t sum = bias[filter];
      for (int64_t k = 0; k < channels * taps; ++k) {
        const PlainTap& tap = plain[k % taps];
        if (!tap.on_input) continue;
        sum +=
            (x[(tap.pixel * groups + filter / filters) * channels + k / taps] -
             kZeroPoint) *
            (w.values[filter * channels * taps + k] -
             static_cast<int>(w.zero_points[filter]));
      }
      expected.push_back(static_cast<int32_t>(sum));
    }
  }
  EXPECT_EQ(sums, expected) << name;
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
      {"no channels", SquareWindow(3, 3, 1), 1, 2, 0},
  };
  ThreadPool pool(3);
  for (const ConvCase& test : cases) {
    for (const bool is_signed : {false, true}) CheckConv(test, is_signed, pool);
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
