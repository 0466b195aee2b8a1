// Both fast kernels make the weights the tensor cores' left operand. The order
// of the terms within an instruction is free as long as both operands agree, so
// each lane takes a run of neighbouring codes straight from memory.

#include "ops/cuda/block_quantized.h"

#include <algorithm>
#include <bit>

#include "ops/cuda/any_array.h"
#include "ops/cuda/code_pairs.h"
#include "ops/cuda/decoded_product.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/tensor_core.h"

namespace tenon::cuda {
namespace {

// The lanes that share a column, and take one run of it each.
constexpr int kMembers = 4;

template <typename T>
struct Problem : BlockQuantizedProduct<T> {
  explicit Problem(const BlockQuantizedProduct<T>& product)
      : BlockQuantizedProduct<T>(product),
        zeros(AnyArray::Of(product.zero_points)),
        blocks(static_cast<int>(CeilDiv(product.depth, product.block_size))),
        block_shift(std::countr_zero<unsigned>(product.block_size)),
        column_bytes(int64_t{blocks} * product.block_size * product.bits / 8),
        column_zero_bytes(CeilDiv(int64_t{blocks} * product.bits, 8)),
        has_float_zeros(zeros.data != nullptr &&
                        zeros.type != ElementType::kUint8) {}

  __device__ float CodeAt(const uint8_t* bytes, int index) const {
    const uint64_t bit = uint64_t{static_cast<unsigned>(index)} * this->bits;
    return bytes[bit / 8] >> bit % 8 & ((1 << this->bits) - 1);
  }
  __device__ T Scale(int column, int block) const {
    return this->scales[int64_t{column} * blocks + block];
  }

  // Several at once, so that no branch comes between their loads.
  template <int kCount>
  __device__ void Zeros(const int (&of)[kCount], int block,
                        float (&zero)[kCount]) const {
    const auto floats = [&]<typename Z>(Z /*type*/) {
      for (int i = 0; i < kCount; ++i)
        zero[i] = zeros.As<Z, float>(int64_t{of[i]} * blocks + block);
    };
    if (zeros.data == nullptr) {
      for (float& each : zero) each = static_cast<float>(1 << (this->bits - 1));
    } else if (!has_float_zeros) {
      const auto* const bytes = static_cast<const uint8_t*>(zeros.data);
      for (int i = 0; i < kCount; ++i)
        zero[i] = CodeAt(bytes + of[i] * column_zero_bytes, block);
    } else if (zeros.type == ElementType::kFloat32) {
      floats(0.0F);
    } else if (zeros.type == ElementType::kFloat16) {
      floats(Float16());
    } else {
      floats(BFloat16());
    }
  }

  __device__ float At(int column, int k) const {
    const int block = k / this->block_size;
    float zero[1];
    Zeros({column}, block, zero);
    return (CodeAt(this->codes + column * column_bytes, k) - zero[0]) *
           Widen(Scale(column, block));
  }

  __device__ T Bias(int column) const {
    return this->bias != nullptr && column < this->columns ? this->bias[column]
                                                           : T{};
  }
  __device__ void Store(int64_t row, int column, float value) const {
    if (row < this->rows && column < this->columns)
      this->y[row * this->columns + column] = Narrow<T>(value);
  }

  // The 16 bytes of A from term `k`, or zeros beyond the depth. Off the matrix
  // a row repeats the last.
  template <typename Item>
  __device__ auto Terms(int64_t row, int k) const {
    using Items = Pack<Item, kPackWidth<Item>>;
    const T* const line = this->a + std::min(row, this->rows - 1) * this->depth;
    return k < this->depth ? Items::At(reinterpret_cast<const Item*>(line + k))
                           : Items{};
  }

  AnyArray zeros;
  int blocks;       // Of a column.
  int block_shift;  // If the size of a block is a power of two.
  int64_t column_bytes;
  int64_t column_zero_bytes;
  bool has_float_zeros;
};

// A lane's runs of neighbouring columns. Each lies within one block. Off the
// matrix a column repeats the last, and a run has a scale of zero.
template <int kBits, int kCodes, int kColumns>
struct Runs {
  template <typename T>
  __device__ __forceinline__ Runs(const Problem<T>& problem, int first_column,
                                  int k) {
    const bool exists = k < problem.depth;
    const unsigned first = exists ? k : 0;
    const int block = static_cast<int>(first >> problem.block_shift);
    int columns[kColumns];
    T narrow_scales[kColumns];
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      columns[i] = std::min(first_column + i, problem.columns - 1);
      codes[i] = CodeRun<kBits, kCodes>::At(problem.codes +
                                            columns[i] * problem.column_bytes +
                                            first / (8 / kBits));
      narrow_scales[i] = problem.Scale(columns[i], block);
    }
    problem.Zeros(columns, block, zeros);
    // Only now, since the first use of a load waits for it.
    for (int i = 0; i < kColumns; ++i)
      scales[i] = exists ? Widen(narrow_scales[i]) : 0;
  }

  CodeRun<kBits, kCodes> codes[kColumns];
  float scales[kColumns];
  float zeros[kColumns];
};

// A block of the GEMV makes 2 rows of 16 columns, and its warps split the
// depth.
constexpr int kGemvRows = 2, kGemvColumns = 16, kMostGemvWarps = 16;

// Adds to sums[2 * column + row] the products of this lane's two runs.
//
// The right operand has a column for each row and member, which is zero but for
// that member's terms. So each lane gets back the sums of its own runs, and can
// scale them in float32.
template <int kBits, int kCodes, Half T>
__device__ __forceinline__ void AddRuns(const Problem<T>& problem, int row,
                                        int column, int k, float (&sums)[4]) {
  const int group = threadIdx.x % kWarp / kMembers;
  const bool gives_terms = threadIdx.x % kMembers == group / kGemvRows;
  Pack<uint32_t, 4> terms[kCodes / 8];
#pragma unroll
  for (int i = 0; i < kCodes / 8; ++i)
    terms[i] = problem.template Terms<uint32_t>(
        row + group % kGemvRows, (gives_terms ? k : problem.depth) + 8 * i);
  const Runs<kBits, kCodes, 2> runs(problem, column, k);
  // Two chains hide half of the instruction's latency.
  float dots[2][4] = {};
#pragma unroll
  for (int first = 0; first < kCodes; first += 4) {
    uint32_t weights[4];
#pragma unroll
    for (int i = 0; i < 4; ++i)
      weights[i] = runs.codes[i % 2].template Pair<T>(first + i / 2 * 2,
                                                      runs.zeros[i % 2]);
    const uint32_t* const pairs = terms[first / 8].items + first % 8 / 2;
    MultiplyTiles<T>(dots[first / 4 % 2], weights, pairs[0], pairs[1]);
  }
#pragma unroll
  for (int i = 0; i < 4; ++i)
    sums[i] += (dots[0][i] + dots[1][i]) * runs.scales[i / 2];
}

template <int kBits, int kCodes>
__device__ __forceinline__ void AddRuns(const Problem<float>& problem, int row,
                                        int column, int k, float (&sums)[4]) {
  const Runs<kBits, kCodes, 2> runs(problem, column, k);
  float dots[4] = {};
#pragma unroll
  for (int first = 0; first < kCodes; first += 4) {
    const Pack<float, 4> terms[] = {problem.Terms<float>(row, k + first),
                                    problem.Terms<float>(row + 1, k + first)};
#pragma unroll
    for (int j = 0; j < 4; ++j) {
#pragma unroll
      for (int i = 0; i < 4; ++i)
        dots[i] += (runs.codes[i / 2].Code(first + j) - runs.zeros[i / 2]) *
                   terms[i % 2].items[j];
    }
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i] += dots[i] * runs.scales[i / 2];
}

template <typename T, int kBits, int kCodes>
__global__ void __launch_bounds__(kMostGemvWarps* kWarp, Half<T> ? 2 : 1)
    GemvKernel(const __grid_constant__ Problem<T> problem, unsigned passes) {
  __shared__ float parts[kMostGemvWarps][kWarp];
  const int warp = threadIdx.x / kWarp, warps = blockDim.x / kWarp,
            lane = threadIdx.x % kWarp, member = lane % kMembers;
  const int row = blockIdx.x % passes * kGemvRows,
            column = blockIdx.x / passes * kGemvColumns + lane / kMembers * 2;
  // In the end a lane stores the element sums[member].
  const T bias = problem.Bias(column + member / 2);
  float sums[4] = {};
  for (int first = warp * kMembers * kCodes; first < problem.depth;
       first += warps * kMembers * kCodes)
    AddRuns<kBits, kCodes>(problem, row, column, first + member * kCodes, sums);
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    sums[i] += __shfl_xor_sync(kWholeWarp, sums[i], 1);
    sums[i] += __shfl_xor_sync(kWholeWarp, sums[i], 2);
    if (i == member) parts[warp][lane] = sums[i];
  }
  __syncthreads();
  if (warp > 0) return;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kMostGemvWarps; ++i)
    sum += i < warps ? parts[i][lane] : 0;
  problem.Store(row + member % 2, column + member / 2, sum + Widen(bias));
}

template <typename T, int kBits, int kCodes>
Status Gemv(const Problem<T>& problem, Stream& stream) {
  NotePath("block-quantised GEMV");
  constexpr int kWarpsOfMultiprocessor = 32;
  const int64_t passes = CeilDiv(problem.rows, kGemvRows),
                blocks = passes * CeilDiv(problem.columns, kGemvColumns),
                steps = CeilDiv(problem.depth, kMembers * kCodes);
  // The depth is split only as far as it takes to fill the GPU once.
  const int64_t room = std::clamp<int64_t>(
                    GpuStream::Of(stream).multiprocessors() *
                        kWarpsOfMultiprocessor / blocks,
                    2, kMostGemvWarps),
                warps = CeilDiv(steps, CeilDiv(steps, room));
  return Launch(stream, GemvKernel<T, kBits, kCodes>,
                {blocks, static_cast<int>(warps * kWarp)}, problem,
                static_cast<unsigned>(passes));
}

// A warp of the GEMM makes kRows rows of 32 columns. A block has kAcross warps
// side by side, and kSplits of those that split the depth.
template <int kRowCount, int kWarpsAcross, int kSplitCount>
struct Tiling {
  static constexpr int kRows = kRowCount, kAcross = kWarpsAcross,
                       kSplits = kSplitCount;
  static constexpr int kCodes = 16, kColumns = kAcross * kWarp,
                       kThreads = kColumns * kSplits;

  template <typename T>
  static int64_t Blocks(const Problem<T>& problem) {
    return CeilDiv(problem.rows, kRows) * CeilDiv(problem.columns, kColumns);
  }
};
using WideTiling = Tiling<64, 4, 1>;
using SplitTiling = Tiling<32, 1, 8>;

// weights[tile][step] is the left operand for a lane's columns 2 * tile and
// 2 * tile + 1, and terms 4 * step to 4 * step + 3 of their runs.
template <Half T, int kBits>
__device__ __forceinline__ void Dequantize(const Runs<kBits, 16, 4>& runs,
                                           uint32_t (&weights)[2][4][4]) {
#pragma unroll
  for (int column = 0; column < 4; ++column) {
    // What a zero point has beyond the nearest code is taken off after scaling.
    const float scale = runs.scales[column], zero = runs.zeros[column];
    const float code = rintf(fminf(fmaxf(zero, 0), (1 << kBits) - 1)),
                rest = code == zero ? 0 : (code - zero) * scale;
#pragma unroll
    for (int i = 0; i < 8; ++i)
      weights[column / 2][i / 2][i % 2 * 2 + column % 2] = MultiplyAddPairs<T>(
          runs.codes[column].template Pair<T>(2 * i, code),
          NarrowPair<T>(scale, scale), NarrowPair<T>(rest, rest));
  }
}

template <Half T, int kBits, int kBands>
__device__ __forceinline__ void AddTiles(const Problem<T>& problem, int64_t row,
                                         int column, int k,
                                         float (&sums)[kBands][2][4]) {
  uint32_t weights[2][4][4];
  Dequantize<T>(Runs<kBits, 16, 4>(problem, column, k), weights);
#pragma unroll
  for (int half = 0; half < 2; ++half) {
#pragma unroll
    for (int band = 0; band < kBands; ++band) {
      const auto terms =
          problem.template Terms<uint32_t>(row + 8 * band, k + 8 * half);
#pragma unroll
      for (int i = 0; i < 4; ++i)
        MultiplyTiles<T>(sums[band][i % 2], weights[i % 2][2 * half + i / 2],
                         terms.items[i / 2 * 2], terms.items[i / 2 * 2 + 1]);
    }
  }
}

template <Half T, int kBits, typename Tiles>
__global__ void __launch_bounds__(Tiles::kThreads, 2)
    GemmKernel(const __grid_constant__ Problem<T> problem, unsigned row_tiles) {
  constexpr int kBands = Tiles::kRows / 8, kStep = kMembers * Tiles::kCodes;
  // The padding spreads a warp's stores over the banks.
  __shared__ Pack<float, 4> parts[Tiles::kSplits][Tiles::kRows]
                                 [Tiles::kColumns / 4 + 1];
  const int split = threadIdx.x / Tiles::kColumns,
            across = threadIdx.x % Tiles::kColumns,
            group = threadIdx.x % kWarp / kMembers,
            member = threadIdx.x % kMembers;
  const int64_t first_row = int64_t{blockIdx.x % row_tiles} * Tiles::kRows;
  const int first_column = blockIdx.x / row_tiles * Tiles::kColumns;
  float sums[kBands][2][4] = {};
  for (int first = split * kStep; first < problem.depth;
       first += Tiles::kSplits * kStep)
    AddTiles<T, kBits>(problem, first_row + group,
                       first_column + across - member,
                       first + member * Tiles::kCodes, sums);
#pragma unroll
  for (int i = 0; i < 2 * kBands; ++i) {
    const auto& [left, right] = sums[i / 2];
    const int j = i % 2;
    Pack<float, 4>{{left[j], left[j + 2], right[j], right[j + 2]}}.Store(
        parts[split][i / 2 * 8 + 2 * member + j][across / 4].items);
  }
  __syncthreads();
  const float bias = Widen(problem.Bias(first_column + across));
#pragma unroll 4
  for (int row = split; row < Tiles::kRows; row += Tiles::kSplits) {
    float sum = 0;
    for (const auto& part : parts) sum += part[row][across / 4].items[member];
    problem.Store(first_row + row, first_column + across, sum + bias);
  }
}

template <Half T, int kBits, typename Tiles>
Status Gemm(const Problem<T>& problem, Stream& stream) {
  NotePath(Tiles::kSplits > 1 ? "block-quantised GEMM, split depth"
                              : "block-quantised GEMM");
  return Launch(stream, GemmKernel<T, kBits, Tiles>,
                {Tiles::Blocks(problem), Tiles::kThreads}, problem,
                static_cast<unsigned>(CeilDiv(problem.rows, Tiles::kRows)));
}

template <typename T>
Status Decode(const Problem<T>& problem, Stream& stream) {
  return DecodedProduct<T, Problem<T>>{
      problem.a,    problem,         problem.bias, problem.y,
      problem.rows, problem.columns, problem.depth}
      .Run(stream);
}

template <typename T, int kBits>
Status Multiply(const Problem<T>& problem, Stream& stream) {
  // The GEMV decodes the weights again for every two rows.
  const bool is_gemv = Half<T> ? problem.rows <= 8 && !problem.has_float_zeros
                               : problem.rows <= 32;
  if (is_gemv) {
    if constexpr (kBits == 4) {
      if (problem.block_size >= 32) return Gemv<T, kBits, 32>(problem, stream);
    }
    return Gemv<T, kBits, 16>(problem, stream);
  }
  if constexpr (!Half<T>) {
    return Decode(problem, stream);
  } else {
    // Weights of 2 bits are too rare to be worth a second kernel.
    if constexpr (kBits > 2) {
      if (problem.rows > SplitTiling::kRows &&
          WideTiling::Blocks(problem) >=
              2 * GpuStream::Of(stream).multiprocessors())
        return Gemm<T, kBits, WideTiling>(problem, stream);
    }
    return Gemm<T, kBits, SplitTiling>(problem, stream);
  }
}

}  // namespace

template <typename T>
Status BlockQuantizedProduct<T>::Run(Stream& stream) const {
  if (rows == 0) return Ok();
  const Problem<T> problem(*this);
  const bool takes_runs =
      std::has_single_bit<unsigned>(block_size) && depth % kPackWidth<T> == 0 &&
      Pack<T, kPackWidth<T>>::Aligns(a) && Pack<uint8_t, 16>::Aligns(codes);
  if (!takes_runs) return Decode(problem, stream);
  if (bits == 2) return Multiply<T, 2>(problem, stream);
  return bits == 4 ? Multiply<T, 4>(problem, stream)
                   : Multiply<T, 8>(problem, stream);
}

template struct BlockQuantizedProduct<Float16>;
template struct BlockQuantizedProduct<BFloat16>;
template struct BlockQuantizedProduct<float>;

}  // namespace tenon::cuda
