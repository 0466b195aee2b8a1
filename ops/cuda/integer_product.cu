// Both factors are made signed, and their zero points are taken off afterwards:
//
//   sum (a - za)(b - zb) = sum ab - zb sum a - za sum b + terms * za * zb
//
// A term that does not exist, as in the padding, has a = za and so adds
// nothing.

#include "ops/cuda/integer_product.h"

#include <algorithm>
#include <cmath>

#include "ops/cuda/byte_tiles.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/small_numbers.h"
#include "ops/cuda/tiled_product.h"
#include "ops/shared/activations.h"

namespace tenon::cuda {
namespace {

constexpr int kChunk = IntegerWeights::kChunk;
using Chunk = Pack<uint32_t, kChunk / 4>;

struct Factor {
  struct Lines {
    explicit Lines(const LineValues& values)
        : numbers(AnyNumbers::Of(values.data, values.type)),
          varies(values.varies) {}
    __device__ float Of(int64_t line) const {
      return numbers.Read(varies ? line : 0);
    }

    AnyNumbers numbers;
    bool varies;
  };

  explicit Factor(const IntegerFactor& factor)
      : data(reinterpret_cast<const uint8_t*>(factor.data)),
        flip(factor.type == ElementType::kUint8 ? 128 : 0),
        scales(factor.scales),
        zero_points(factor.zero_points) {}

  __device__ int SignedZero(int64_t line) const {
    return static_cast<int>(zero_points.Of(line)) - flip;
  }

  const uint8_t* data;
  int flip;  // The bit that makes a byte signed.
  Lines scales;
  Lines zero_points;
};

struct Problem {
  Problem(const IntegerProduct& product, const IntegerOperands& operands)
      : a(operands.a),
        b(operands.b),
        weights(product.weights),
        rows(product.rows),
        batch(product.batch),
        a_stride(product.groups * weights.channels),
        y_stride(product.groups * weights.columns),
        group_stride(product.groups > 1 ? weights.channels : 0),
        bias(operands.bias),
        y(AnyCodes::Of(operands.y)),
        y_scale(AnyNumbers::Of(operands.y_scale)),
        y_zero_point(AnyNumbers::Of(operands.y_zero_point)),
        has_epilogue(operands.epilogue.has_value()),
        epilogue(operands.epilogue.value_or(Epilogue<float>{})) {}

  Factor a;
  Factor b;
  IntegerWeights weights;
  int64_t rows;
  Nest batch;
  int64_t a_stride;
  int64_t y_stride;
  int64_t group_stride;
  // Of one image: the input pixel that each tap of each output pixel reads, or
  // -1. Without a window, an image is one pixel.
  const int32_t* sources = nullptr;
  int64_t input_pixels = 1;
  int64_t output_pixels = 1;

  const int32_t* bias;
  AnyCodes y;
  AnyNumbers y_scale;
  AnyNumbers y_zero_point;
  bool has_epilogue;
  Epilogue<float> epilogue;
};

// What a thread needs to finish the sums of one column.
class ColumnWriter {
 public:
  __device__ ColumnWriter(const Problem& problem, int64_t line)
      : problem_(problem),
        integer_bias_(problem.bias != nullptr ? problem.bias[line] : 0),
        bias_(problem.epilogue.bias != nullptr ? problem.epilogue.bias[line]
                                               : 0),
        scale_(problem.b.scales.Of(line)),
        y_scale_(problem.y_scale.Read(0)),
        y_zero_point_(problem.y_zero_point.Read(0)) {}

  __device__ void Write(int64_t i, uint32_t bits, float row_scale) const {
    const AnyCodes& y = problem_.y;
    const auto sum = static_cast<int32_t>(bits + integer_bias_);
    if (y.type == ElementType::kInt32) {
      static_cast<int32_t*>(y.data)[i] = sum;
      return;
    }
    auto value = static_cast<float>(sum);
    if (problem_.has_epilogue) {
      const Epilogue<float>& epilogue = problem_.epilogue;
      value = std::fma(value, scale_, bias_);
      if (epilogue.residual != nullptr) value += epilogue.residual[i];
      value = scalar::Activate(epilogue.activation, value);
      if (y.is_float) {
        static_cast<float*>(y.data)[i] = value;
        return;
      }
      value *= 1 / y_scale_;
    } else {
      value *= row_scale * scale_ / y_scale_;
    }
    static_cast<uint8_t*>(y.data)[i] =
        static_cast<uint8_t>(y.integer.Bits(value, y_zero_point_));
  }

 private:
  const Problem& problem_;
  uint32_t integer_bias_;
  float bias_;
  float scale_;
  float y_scale_;
  float y_zero_point_;
};

// A warp makes a square tile, and each lane loads chunks of four of its rows
// and four of its columns straight from memory. The order of the terms within
// an instruction is free as long as both operands agree.
constexpr int kTile = kWarp, kMembers = 4, kLines = 4;

struct Tile {
  int64_t first_row;
  int64_t first_column;
  // Among the rows of all of A, and the columns of all of B.
  int64_t row_base;
  int64_t column_base;
  const uint8_t* a;
  int64_t y_base;
};

// A lane's rows of A. Off the matrix a row repeats the last.
template <bool kAligned>
class RowReader {
 public:
  __device__ RowReader(const Problem& problem, const Tile& tile, int group)
      : problem_(problem) {
#pragma unroll
    for (int i = 0; i < kLines; ++i) {
      const int64_t row =
          std::min(tile.first_row + group + 8 * i, problem.rows - 1);
      const int64_t image =
          problem.sources != nullptr ? row / problem.output_pixels : row;
      images_[i] = tile.a + image * problem.input_pixels * problem.a_stride;
      pixels_[i] = static_cast<int>(row - image * problem.output_pixels);
      const int zero = problem.a.SignedZero(tile.row_base + row);
      fills_[i] = ((zero ^ problem.a.flip) & 255) * 0x01010101U;
    }
  }

  __device__ __forceinline__ void Read(bool exists, int tap, int channel,
                                       Chunk (&chunks)[kLines]) const {
    int sources[kLines];
#pragma unroll
    for (int i = 0; i < kLines; ++i)
      sources[i] =
          !exists ? -1
          : problem_.sources == nullptr
              ? 0
              : problem_.sources[tap * problem_.output_pixels + pixels_[i]];
#pragma unroll
    for (int i = 0; i < kLines; ++i) {
      for (uint32_t& word : chunks[i].items) word = fills_[i];
      if (sources[i] >= 0)
        Load(images_[i] + sources[i] * problem_.a_stride + channel,
             problem_.weights.channels - channel, chunks[i]);
    }
#pragma unroll
    for (Chunk& chunk : chunks) {
      for (uint32_t& word : chunk.items) word ^= problem_.a.flip * 0x01010101U;
    }
  }

 private:
  __device__ __forceinline__ static void Load(const uint8_t* bytes,
                                              int64_t count, Chunk& chunk) {
    if constexpr (kAligned) {
      chunk = Chunk::At(reinterpret_cast<const uint32_t*>(bytes));
    } else {
#pragma unroll
      for (int i = 0; i < kChunk; ++i) {
        if (i >= count) break;
        uint32_t& word = chunk.items[i / 4];
        word = (word & ~(255U << i % 4 * 8)) | uint32_t{bytes[i]} << i % 4 * 8;
      }
    }
  }

  const Problem& problem_;
  const uint8_t* images_[kLines];
  int pixels_[kLines];
  uint32_t fills_[kLines];
};

// A warp's share of a tile's sums, in shared memory. The last element of a row
// or column is the sum of that line of the factor.
using TileSums = uint32_t[kTile + 1][kTile + 1];

class LaneSums {
 public:
  __device__ __forceinline__ void Add(const Chunk (&a)[kLines],
                                      const Chunk (&b)[kLines]) {
#pragma unroll
    for (int k = 0; k < 4; k += 2) {
#pragma unroll
      for (int i = 0; i < kLines; i += 2) {
        const uint32_t left[] = {a[i].items[k], a[i + 1].items[k],
                                 a[i].items[k + 1], a[i + 1].items[k + 1]};
#pragma unroll
        for (int j = 0; j < kLines; ++j)
          MultiplyByteTiles(products_[i / 2][j], left, b[j].items[k],
                            b[j].items[k + 1]);
      }
    }
#pragma unroll
    for (int i = 0; i < kLines; ++i) {
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        rows_[i] = DotBytes(a[i].items[k], 0x01010101, rows_[i]);
        columns_[i] = DotBytes(b[i].items[k], 0x01010101, columns_[i]);
      }
    }
  }

  __device__ __forceinline__ void Store(TileSums& sums) const {
    const int group = threadIdx.x % kWarp / kMembers,
              member = threadIdx.x % kMembers;
#pragma unroll
    for (int i = 0; i < kLines; ++i) {
#pragma unroll
      for (int j = 0; j < 2 * kLines; ++j)
        sums[group + 8 * i][j / 2 * 8 + 2 * member + j % 2] =
            products_[i / 2][j / 2][i % 2 * 2 + j % 2];
      const uint32_t row = OfMembers(rows_[i]), column = OfMembers(columns_[i]);
      if (member == 0) {
        sums[group + 8 * i][kTile] = row;
        sums[kTile][group + 8 * i] = column;
      }
    }
  }

 private:
  __device__ static uint32_t OfMembers(uint32_t sum) {
    sum += __shfl_xor_sync(kWholeWarp, sum, 1);
    return sum + __shfl_xor_sync(kWholeWarp, sum, 2);
  }

  uint32_t products_[kLines / 2][kLines][4] = {};
  uint32_t rows_[kLines] = {};
  uint32_t columns_[kLines] = {};
};

struct Tiling {
  Tiling(const Problem& problem, int multiprocessors)
      : across(CeilDiv(problem.weights.columns, kTile)),
        down(CeilDiv(problem.rows, kTile)),
        tiles(across * down * problem.batch.steps()),
        line_chunks(static_cast<int>(problem.weights.line_chunks())),
        chunks(static_cast<int>(problem.weights.taps) * line_chunks),
        steps(static_cast<int>(CeilDiv(chunks, kMembers))) {
    constexpr int kWarpsOfMultiprocessor = 16;
    while (splits < kWarpsInBlock && 2 * splits <= steps &&
           2 * splits * tiles <= multiprocessors * kWarpsOfMultiprocessor)
      splits *= 2;
  }

  __device__ Tile At(const Problem& problem, int64_t number) const {
    const int64_t band = number / across;
    const auto [row_base, matrix, y_base] = problem.batch.At(band / down);
    return {band % down * kTile,
            number % across * kTile,
            row_base,
            matrix * problem.weights.columns,
            problem.a.data + row_base * problem.a_stride +
                matrix * problem.group_stride,
            y_base};
  }

  int64_t across;
  int64_t down;
  int64_t tiles;
  int line_chunks;
  int chunks;  // Of a column.
  int steps;
  int splits = 1;  // The neighbouring warps that share a tile's steps.
};

template <bool kAligned>
__device__ __forceinline__ void SumTile(const Problem& problem,
                                        const Tiling& tiling, const Tile& tile,
                                        int split, TileSums& result) {
  const int group = threadIdx.x % kWarp / kMembers;
  const RowReader<kAligned> rows(problem, tile, group);
  const uint32_t* columns[kLines];
#pragma unroll
  for (int i = 0; i < kLines; ++i) {
    const int64_t column = std::min(tile.first_column + group + 8 * i,
                                    problem.weights.columns - 1);
    columns[i] = reinterpret_cast<const uint32_t*>(
        problem.b.data + (tile.column_base + column) * tiling.chunks * kChunk);
  }
  LaneSums sums;
  for (int step = split; step < tiling.steps; step += tiling.splits) {
    const int chunk = step * kMembers + threadIdx.x % kMembers;
    const bool exists = chunk < tiling.chunks;
    Chunk a[kLines], b[kLines];
    // The weights of a term that does not exist may be any.
#pragma unroll
    for (int i = 0; i < kLines; ++i)
      b[i] = Chunk::At(columns[i] + (exists ? chunk * (kChunk / 4) : 0));
    const int tap = problem.sources != nullptr ? chunk / tiling.line_chunks : 0;
    rows.Read(exists, tap, (chunk - tap * tiling.line_chunks) * kChunk, a);
    sums.Add(a, b);
  }
  sums.Store(result);
}

struct RowParameters {
  uint32_t zero;
  float scale;
};

// A lane takes a column, and the warps of the tile take turns at its rows.
__device__ __forceinline__ void FinishTile(const Problem& problem,
                                           const Tiling& tiling,
                                           const Tile& tile, int split,
                                           const TileSums* parts,
                                           const RowParameters* parameters) {
  const int lane = threadIdx.x % kWarp;
  const int64_t column = tile.first_column + lane;
  if (column >= problem.weights.columns) return;
  const auto total = [&](int i, int j) {
    uint32_t sum = parts[0][i][j];
#pragma unroll 1
    for (int part = 1; part < tiling.splits; ++part) sum += parts[part][i][j];
    return sum;
  };
  const ColumnWriter writer(problem, tile.column_base + column);
  const uint32_t zero = problem.b.SignedZero(tile.column_base + column),
                 terms = tiling.steps * kMembers * kChunk,
                 centered = total(kTile, lane) - terms * zero;
  const auto rows = static_cast<int>(
      std::min<int64_t>(+kTile, problem.rows - tile.first_row));
#pragma unroll 1
  for (int row = split; row < rows; row += tiling.splits)
    writer.Write(
        tile.y_base + (tile.first_row + row) * problem.y_stride + column,
        total(row, lane) - zero * total(row, kTile) -
            parameters[row].zero * centered,
        parameters[row].scale);
}

template <bool kAligned>
__global__ void __launch_bounds__(kBlock, kAligned ? 2 : 1)
    IntegerGemmKernel(const __grid_constant__ Problem problem,
                      const __grid_constant__ Tiling tiling) {
  __shared__ TileSums parts[kWarpsInBlock];
  __shared__ RowParameters parameters[kWarpsInBlock][kTile];
  // Registers are too few to hold these through the sums.
  __shared__ Tile tiles[kWarpsInBlock];
  const int warp = threadIdx.x / kWarp, lane = threadIdx.x % kWarp,
            split = warp & (tiling.splits - 1);
  const int64_t number = ThreadInGrid() / kWarp / tiling.splits;
  if (number < tiling.tiles) {
    const Tile tile = tiling.At(problem, number);
    if (lane == 0) tiles[warp] = tile;
    const int64_t line =
        tile.row_base + std::min(tile.first_row + lane, problem.rows - 1);
    parameters[warp][lane] = {static_cast<uint32_t>(problem.a.SignedZero(line)),
                              problem.a.scales.Of(line)};
    SumTile<kAligned>(problem, tiling, tile, split, parts[warp]);
  }
  __syncthreads();
  if (number < tiling.tiles)
    FinishTile(problem, tiling, tiles[warp], split, parts + warp - split,
               parameters[warp]);
}

// Its products are too narrow for tiles. A thread takes one column of a few
// pixels.
constexpr int kDepthwisePixels = 4;

__global__ void DepthwiseKernel(const __grid_constant__ Problem problem) {
  const int64_t i = ThreadInGrid(), column = i % problem.y_stride,
                first = i / problem.y_stride * kDepthwisePixels,
                end = std::min(first + kDepthwisePixels, problem.rows);
  const ColumnWriter writer(problem, column);
  const int a_zero = problem.a.SignedZero(0),
            b_zero = problem.b.SignedZero(column);
  const float a_scale = problem.a.scales.Of(0);
  const uint8_t *const a = problem.a.data + column / problem.weights.columns,
                       *const b = problem.b.data + column;
  const int64_t b_stride = problem.weights.line_chunks() * kChunk;
#pragma unroll 1
  for (int64_t row = first; row < end; ++row) {
    const int64_t image = row / problem.output_pixels,
                  pixel = row - image * problem.output_pixels;
    uint32_t sum = 0;
    for (int tap = 0; tap < problem.weights.taps; ++tap) {
      const int source =
          problem.sources != nullptr
              ? problem.sources[tap * problem.output_pixels + pixel]
              : 0;
      const int x =
          source < 0
              ? a_zero
              : static_cast<int8_t>(a[(image * problem.input_pixels + source) *
                                      problem.a_stride] ^
                                    problem.a.flip);
      sum += (x - a_zero) * (static_cast<int8_t>(b[tap * b_stride]) - b_zero);
    }
    writer.Write(row * problem.y_stride + column, sum, a_scale);
  }
}

// The divisions of a window's geometry would cost more than the products.
Status ListSources(const Volume& window, int32_t* sources, Problem& problem,
                   Stream& stream) {
  const int64_t pixels = window.Count(&WindowAxis::output);
  problem.sources = sources;
  problem.input_pixels = window.Count(&WindowAxis::input);
  problem.output_pixels = pixels;
  return ForEach(
      stream, problem.weights.taps * pixels, [=] __device__(int64_t i) {
        sources[i] =
            static_cast<int32_t>(window.Source(i % pixels, i / pixels));
      });
}

struct FloatProblem {
  __device__ static float Value(const AnyNumbers& codes, int64_t i,
                                const Factor& factor, int64_t line) {
    return (codes.Read(i) - factor.zero_points.Of(line)) *
           factor.scales.Of(line);
  }
  __device__ float A(int64_t matrix, int64_t row, int64_t k) const {
    const int64_t line = problem.batch.At(matrix)[0] + row;
    return Value(a, line * problem.a_stride + k, problem.a, line);
  }
  __device__ float B(int64_t matrix, int64_t k, int64_t column) const {
    const int64_t base = problem.batch.At(matrix)[1] * problem.y_stride;
    return Value(b, base * problem.a_stride + k * problem.y_stride + column,
                 problem.b, base + column);
  }
  __device__ __noinline__ void Store(int64_t matrix, int64_t row,
                                     int64_t column, float sum) const {
    problem.y.Write(
        problem.batch.At(matrix)[2] + row * problem.y_stride + column,
        sum / problem.y_scale.Read(0), problem.y_zero_point.Read(0));
  }

  Problem problem;
  AnyNumbers a;
  AnyNumbers b;
};

Status CheckDepth(const IntegerWeights& weights) {
  if (weights.taps * RoundUp(weights.channels, kChunk) <= INT32_MAX / 2)
    return Ok();
  return Unsupported("the GPU's integer products have at most 2^30 terms");
}

}  // namespace

Result<IntegerProduct> IntegerProduct::OfMatrices(const Shape& a,
                                                  const Shape& b) {
  const size_t axes = a.size() - 2;
  IntegerProduct product = {IntegerWeights::OfMatrices(b), a[axes]};
  TENON_TRY(CheckDepth(product.weights));
  // With one matrix on the right, the stack on the left is one tall matrix.
  if (product.weights.matrices == 1) {
    product.rows = Product(a.slice(0, axes + 1));
    return product;
  }
  Shape y(a.slice(0, axes));
  for (size_t i = 0; i < axes; ++i) y[i] = a[i] == 1 ? b[i] : a[i];
  const Shape a_strides = Strides(a.slice(0, axes)),
              b_strides = Strides(b.slice(0, axes)), y_strides = Strides(y);
  for (size_t i = 0; i < axes; ++i)
    product.batch.Append({y[i],
                          {a[i] == 1 ? 0 : a_strides[i] * product.rows,
                           b[i] == 1 ? 0 : b_strides[i],
                           y_strides[i] * product.rows * b.back()}});
  TENON_TRY(product.batch.Check());
  return product;
}

Result<IntegerProduct> IntegerProduct::OfImages(const Window& window,
                                                const IntegerWeights& filters) {
  TENON_TRY(CheckDepth(filters));
  IntegerProduct product = {filters, window.images * window.output_pixels()};
  product.groups = filters.matrices;
  product.batch.Append({filters.matrices, {0, 1, filters.columns}});
  if (std::ranges::all_of(window.axes, [](const WindowAxis& axis) {
        return axis.kernel == 1 && axis.stride == 1 && axis.pad_begin == 0 &&
               axis.input == axis.output;
      }))
    return product;
  if (std::max(window.input_pixels(), window.output_pixels()) > INT32_MAX)
    return Unsupported("the GPU's images of integers have under 2^31 pixels");
  TENON_ASSIGN(product.window, Volume::Of(window));
  TENON_ASSIGN(product.scratch_bytes,
               CheckedBytes(ElementType::kInt32,
                            {filters.taps, window.output_pixels()}));
  return product;
}

Status IntegerProduct::Run(const IntegerOperands& operands, std::byte* scratch,
                           Stream& stream) const {
  Problem problem(*this, operands);
  if (window)
    TENON_TRY(ListSources(*window, reinterpret_cast<int32_t*>(scratch), problem,
                          stream));
  if (weights.is_depthwise) {
    NotePath("int8 depthwise");
    return Launch(
        stream, DepthwiseKernel,
        CeilDiv(CeilDiv(rows, kDepthwisePixels) * problem.y_stride, kBlock),
        problem);
  }
  const Tiling tiling(problem, GpuStream::Of(stream).multiprocessors());
  const bool aligned = weights.channels % kChunk == 0 &&
                       Pack<uint8_t, kChunk>::Aligns(problem.a.data);
  NotePath(aligned ? "int8 GEMM" : "int8 GEMM, byte loads");
  return Launch(
      stream, aligned ? IntegerGemmKernel<true> : IntegerGemmKernel<false>,
      CeilDiv(tiling.tiles * tiling.splits, kWarpsInBlock), problem, tiling);
}

Status IntegerProduct::RunOnFloats(const IntegerOperands& operands,
                                   Stream& stream) const {
  NotePath("dequantising GEMM");
  return TiledProduct<float>(
      {batch.steps(), rows, weights.columns, weights.channels, true, false},
      FloatProblem{Problem(*this, operands),
                   AnyNumbers::Of(operands.a.data, operands.a.type),
                   AnyNumbers::Of(operands.b.data, operands.b.type)},
      stream);
}

}  // namespace tenon::cuda
