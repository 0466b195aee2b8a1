#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/convert/half.h"
#include "ops/cpu/dense/block_quantized_weights.h"
#include "ops/cpu/dense/float_weights.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/test_values.h"

namespace tenon::cpu {
namespace {

using enum ElementType;
using enum ZeroPoints;
using WeightsTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, WeightsTest, EveryCpu(), CpuName);

Buffer Bytes(size_t count) { return *Host().Allocate(count + 1); }

template <typename Weights>
std::vector<float> Multiply(const Weights& weights, const Buffer& packed,
                            const std::vector<float>& x, int64_t depth,
                            const Epilogue<float>& epilogue = {},
                            int threads = 1) {
  ThreadPool pool(threads);
  const int64_t rows = std::ssize(x) / depth;
  DenseInput input = {
      rows, depth, {{reinterpret_cast<const std::byte*>(x.data()), depth}}};
  Buffer rounded;
  if constexpr (requires { &Weights::Round; }) {
    rounded = Bytes(weights.RoundedBytes(input));
    weights.Round(input, rounded.get(), pool);
  }
  const DensePlan plan(rows, depth, 0, weights.Tiling(input), threads);
  std::vector<float> y(rows * weights.columns);
  const DenseOutput output = {reinterpret_cast<std::byte*>(y.data()),
                              sizeof(float), weights.columns, epilogue};
  const auto multiply = [&](size_t, const DenseTile& tile, std::byte* scratch) {
    weights.Multiply(packed.get(), input, tile, scratch);
  };
  plan.Run({&output, 1}, multiply, Bytes(plan.scratch_bytes()).get(), pool);
  return y;
}

// Random weights of a format, packed and plain.
struct Layer {
  Layer(const CodeFormat& format, int64_t columns, bool rounds_input,
        int only_code = -1)
      : weights{ChooseGemmConfig(), format, columns, rounds_input},
        packed(Bytes(weights.packed_bytes())),
        plain(columns * format.depth) {
    const auto read = [&](int64_t column, uint8_t* codes,
                          BlockQuantizedWeights::Block* blocks) {
      std::mt19937 random(column);
      const int levels = 1 << format.bits;
      for (int64_t i = 0; i < format.blocks(); ++i) {
        const int zero =
            format.zero_points == kMiddle ? levels / 2 : random() % levels;
        blocks[i] = {(static_cast<float>(random() % 200) - 100.5F) / 256,
                     zero + (format.zero_points == kFloats ? 0.25F : 0)};
      }
      for (int64_t k = 0; k < format.depth; ++k) {
        codes[k] = only_code >= 0 ? only_code : random() % levels;
        const auto [scale, zero] = blocks[k / format.block_length];
        plain[column * format.depth + k] = (codes[k] - zero) * scale;
      }
    };
    ThreadPool pool(2);
    weights.Pack(read, packed.get(), pool);
  }

  // Holds the GEMM of `x` to that of `exact` in double, each sum to a share of
  // its terms' magnitudes.
  void Check(const std::vector<float>& x, const std::vector<float>& exact,
             const Epilogue<float>& epilogue = {}) const {
    const int64_t depth = weights.format.depth, columns = weights.columns;
    const std::vector<float> y = Multiply(weights, packed, x, depth, epilogue);
    EXPECT_EQ(y, Multiply(weights, packed, x, depth, epilogue, 3));
    for (int64_t at = 0; at < std::ssize(y); ++at) {
      const int64_t i = at / columns, j = at % columns;
      double sum = 0, size = 0;
      const auto add = [&](double term) {
        sum += term;
        size += std::abs(term);
      };
      if (epilogue.bias != nullptr) add(epilogue.bias[j]);
      if (epilogue.residual != nullptr) add(epilogue.residual[at]);
      for (int64_t k = 0; k < depth; ++k)
        add(double{exact[i * depth + k]} * plain[j * depth + k]);
      ASSERT_NEAR(y[at], Activated(epilogue.activation, sum), 1e-6 * size)
          << "row " << i << ", column " << j;
    }
  }

  BlockQuantizedWeights weights;
  Buffer packed;
  std::vector<float> plain;  // Column by column.
};

std::vector<float> RoundedToInt8(std::vector<float> x, int64_t depth,
                                 int64_t block) {
  for (auto row = x.begin(); row != x.end(); row += depth) {
    for (int64_t first = 0; first < depth; first += block) {
      const std::span values(row + first, std::min(block, depth - first));
      float largest = 0;
      for (const float value : values)
        largest = std::max(largest, std::abs(value));
      for (float& value : values)
        value = std::nearbyint(value * (127 / largest)) * (largest / 127);
    }
  }
  return x;
}

struct FormatCase {
  CodeFormat format;
  int64_t rounded_block;  // 0 if the format's input is never rounded.
};

constexpr FormatCase kFormats[] = {
    {{4, 576, 32, nullptr, kBFloat16, kMiddle}, 32},
    {{4, 150, 16, nullptr, kFloat16, kCodes}, 16},
    {{4, 300, 128, nullptr, kFloat32, kCodes}, 128},
    {{4, 100, 48, nullptr, kFloat32, kMiddle}, 16},
    {{4, 1100, 512, nullptr, kFloat32, kMiddle}, 256},
    {{4, 1, 32, nullptr, kFloat32, kMiddle}, 32},
    {{8, 200, 64, nullptr, kBFloat16, kMiddle}, 64},
    {{8, 520, 256, nullptr, kFloat32, kCodes}, 256},
    {{4, 70, 32, nullptr, kFloat16, kFloats}, 0},
    {{2, 70, 32, nullptr, kBFloat16, kCodes}, 0},
    {{4, 70, 7, nullptr, kFloat32, kCodes}, 0},
};

TEST_P(WeightsTest, BlocksRoundTheInputOnlyIfAllowed) {
  const Activation activations[] = {{}, Activation::Clamp(-1, 2), Ripple()};
  int seed = 0;
  for (const auto& [format, block] : kFormats) {
    for (const bool rounds : {false, true}) {
      for (const auto [rows, columns] : {std::pair{1, 1},
                                         {1, 500},
                                         {2, 17},
                                         {3, 32},
                                         {4, 40},
                                         {5, 9},
                                         {27, 113}}) {
        SCOPED_TRACE(testing::Message()
                     << format.depth << " deep in blocks of "
                     << format.block_length << ", " << rows << " by " << columns
                     << ", rounds " << rounds);
        const auto x = RandomValues<float>(rows * format.depth, ++seed);
        const auto bias = RandomValues<float>(columns, 1),
                   residual = RandomValues<float>(int64_t{rows} * columns, 2);
        Layer(format, columns, rounds)
            .Check(
                x,
                rounds && block > 0 ? RoundedToInt8(x, format.depth, block) : x,
                {bias.data(), residual.data(), columns, activations[seed % 3]});
      }
    }
  }
}

TEST_P(WeightsTest, TheLargestProductsDoNotSaturate) {
  for (const float value : {1.0F, -1.0F}) {
    for (const auto& [format, block] : kFormats) {
      const std::vector<float> x(format.depth, value);
      for (const bool rounds : {false, true})
        Layer(format, 20, rounds, (1 << format.bits) - 1).Check(x, x);
    }
  }
}

// Some weights that meet the outlier are zero, so their sums are of the rest.
TEST_P(WeightsTest, AnOutlierTakesNoAccuracyFromItsBlock) {
  const Layer layer(kFormats[0].format, 200, /*rounds_input=*/false);
  for (const float outlier : {1e3F, 1e6F, 1e30F}) {
    for (const float factor : {1.0F, 1e-30F}) {
      std::vector<float> x = RandomValues<float>(576, 0);
      x[77] = outlier;
      for (float& value : x) value *= factor;
      layer.Check(x, x);
    }
  }
}

// As a pruned layer does, each column here picks one element of the row.
TEST_P(WeightsTest, ASmallElementKeepsItsBits) {
  constexpr int64_t kDepth = 64;
  const BlockQuantizedWeights weights = {
      ChooseGemmConfig(), {4, kDepth, 32, nullptr, kFloat32, kMiddle}, kDepth};
  const Buffer packed = Bytes(weights.packed_bytes());
  const auto read = [](int64_t column, uint8_t* codes,
                       BlockQuantizedWeights::Block* blocks) {
    std::fill_n(codes, kDepth, 8);
    codes[column] = 9;
    blocks[0] = blocks[1] = {1, 8};
  };
  ThreadPool pool(1);
  weights.Pack(read, packed.get(), pool);
  std::vector<float> x = RandomValues<float>(kDepth, 0);
  x[5] *= 1e-6F;
  EXPECT_EQ(Multiply(weights, packed, x, kDepth), x);
}

TEST_P(WeightsTest, WhatIsNotFiniteSpoilsOnlyItsRow) {
  for (const bool rounds : {false, true}) {
    const Layer layer(kFormats[0].format, 40, rounds);
    for (const float bad : {std::numeric_limits<float>::quiet_NaN(),
                            -std::numeric_limits<float>::infinity()}) {
      std::vector<float> x(size_t{2} * 576, 0);
      x[100] = bad;
      const std::vector<float> y =
          Multiply(layer.weights, layer.packed, x, 576);
      for (int j = 0; j < 40; ++j) {
        EXPECT_FALSE(std::isfinite(y[j]));
        EXPECT_EQ(y[40 + j], 0);
      }
    }
  }
}

template <typename Weights>
void ExpectColumns(const Weights& weights, const Buffer& packed,
                   const std::vector<float>& columns) {
  std::vector<float> read(columns.size());
  const int64_t depth = std::ssize(columns) / weights.columns;
  for (int64_t j = 0; j < weights.columns; ++j)
    weights.ReadColumn(packed.get(), j, &read[j * depth]);
  EXPECT_EQ(read, columns);
}

TEST_P(WeightsTest, BlocksGiveTheirColumnsBack) {
  for (const auto& [format, block] : kFormats) {
    const Layer layer(format, 37, /*rounds_input=*/false);
    ExpectColumns(layer.weights, layer.packed, layer.plain);
  }
}

template <typename T>
void ExpectTheBitsOfFloat32(int64_t depth, int64_t columns) {
  ThreadPool pool(1);
  std::vector<float> wide = RandomValues<float>(depth * columns, 0);
  std::vector<T> narrow(wide.size());
  Narrow(wide.data(), narrow.data(), std::ssize(wide));
  Widen(narrow.data(), wide.data(), std::ssize(wide));
  const FloatWeights<float> a = {ChooseGemmConfig(), depth, columns};
  const FloatWeights<T> b = {ChooseGemmConfig(), depth, columns};
  const Buffer packed_a = Bytes(a.packed_bytes()),
               packed_b = Bytes(b.packed_bytes());
  a.Pack(wide.data(), /*transposed=*/true, packed_a.get(), pool);
  b.Pack(narrow.data(), /*transposed=*/true, packed_b.get(), pool);
  ExpectColumns(a, packed_a, wide);
  ExpectColumns(b, packed_b, wide);
  for (const int64_t rows : {1, 2, 3, 4, 5, 6, 7, 12, 13, 250}) {
    const auto x = RandomValues<float>(rows * depth, 1),
               bias = RandomValues<float>(columns, 2),
               residual = RandomValues<float>(rows * columns, 3);
    for (const Epilogue<float>& epilogue :
         {Epilogue<float>(),
          {bias.data(), residual.data(), columns, Activation::Clamp(-1, 2)},
          {nullptr, residual.data(), columns, Ripple()}}) {
      EXPECT_EQ(Multiply(a, packed_a, x, depth, epilogue),
                Multiply(b, packed_b, x, depth, epilogue, 1 + rows % 3))
          << rows << " by " << depth << " by " << columns;
    }
  }
}

TEST_P(WeightsTest, NarrowFloatsGiveTheBitsOfFloat32) {
  for (const auto [depth, columns] :
       {std::pair{1, 64}, {40, 1}, {33, 65}, {576, 200}, {1100, 128}}) {
    ExpectTheBitsOfFloat32<Float16>(depth, columns);
    ExpectTheBitsOfFloat32<BFloat16>(depth, columns);
  }
}

}  // namespace
}  // namespace tenon::cpu
