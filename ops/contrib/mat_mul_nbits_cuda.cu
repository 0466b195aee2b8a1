#include "ops/cuda/any_array.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/product.h"
#include "ops/cuda/team.h"

namespace tenon::ops {
namespace {

// Weights as the node has them.
template <typename T>
struct CodedColumns {
  __device__ float Zero(int64_t column, int64_t block) const {
    if (zeros.data == nullptr) return static_cast<float>(1 << (bits - 1));
    if (zeros.type != ElementType::kUint8)
      return zeros.Read<float>(column * blocks + block);
    return CodeAt(static_cast<const uint8_t*>(zeros.data) +
                      column * CeilDiv(blocks * bits, 8),
                  block);
  }
  __device__ float Scale(int64_t column, int64_t block) const {
    return cuda::Widen(scales[column * blocks + block]);
  }
  __device__ int CodeAt(const uint8_t* bytes, int64_t index) const {
    return bytes[index * bits / 8] >> index * bits % 8 & ((1 << bits) - 1);
  }
  __device__ const uint8_t* Codes(int64_t column) const {
    return codes + column * blocks * (block_size * bits / 8);
  }

  const uint8_t* codes;
  const T* scales;
  cuda::AnyArray zeros;
  int bits;
  int64_t depth;
  int64_t columns;
  int64_t block_size;
  int64_t blocks;
};

// For 4 bits. A warp takes a column of a row, and each lane 16 codes at a time,
// which lie within one block.
template <typename T>
__global__ void MultiplyRowsKernel(
    const __grid_constant__ CodedColumns<T> weights, int64_t rows, const T* a,
    const T* bias, T* y) {
  constexpr int kCodes = 16;
  const int64_t warp = cuda::ThreadInGrid() / cuda::kWarp, row = warp % rows,
                column = warp / rows;
  if (column >= weights.columns) return;
  const int lane = threadIdx.x % cuda::kWarp;
  const auto* const words =
      reinterpret_cast<const uint64_t*>(weights.Codes(column));
  float sum = 0;
  for (int64_t first = int64_t{lane} * kCodes; first < weights.depth;
       first += int64_t{cuda::kWarp} * kCodes) {
    const uint64_t word = words[first / kCodes];
    const int64_t block = first / weights.block_size;
    const float zero = weights.Zero(column, block);
    float part = 0;
    for (int i = 0; i < kCodes; ++i) {
      if (first + i < weights.depth)
        part += cuda::Widen(a[row * weights.depth + first + i]) *
                (static_cast<int>(word >> 4 * i & 15) - zero);
    }
    sum += part * weights.Scale(column, block);
  }
  sum = cuda::CombineInWarp(sum, cuda::Plus());
  if (lane == 0)
    y[row * weights.columns + column] = cuda::Narrow<T>(
        sum + (bias != nullptr ? cuda::Widen(bias[column]) : 0));
}

template <typename T>
__global__ void DecodeKernel(const __grid_constant__ CodedColumns<T> weights,
                             T* decoded) {
  const int64_t i = cuda::ThreadInGrid(), column = i / weights.depth,
                k = i % weights.depth, block = k / weights.block_size;
  if (column >= weights.columns) return;
  decoded[i] = cuda::Narrow<T>(
      (weights.CodeAt(weights.Codes(column), k) - weights.Zero(column, block)) *
      weights.Scale(column, block));
}

}  // namespace

// A few rows read the codes as they are. More decode them into scratch space,
// for an ordinary product.
template <typename T>
struct MatMulNBitsCuda {
  static constexpr int64_t kFewRows = 8;

  struct Plan {
    int64_t rows;
    size_t decoded_bytes;
    cuda::MatrixProducts<T> product;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<MatMulNBitsOp>& call) const {
    const MatMulNBitsOp& op = call.op;
    Plan plan = {call.out.y.size() / op.n};
    if (op.bits == 4 && plan.rows <= kFewRows) return plan;
    plan.decoded_bytes = RoundUp(op.n * op.k * sizeof(T), kAlignment);
    TENON_ASSIGN(
        plan.product,
        cuda::MatrixProducts<T>::Create(
            MatrixProduct({plan.rows, op.k}, false, {op.n, op.k}, true),
            call.stream, {.bias = call.in.bias != nullptr}));
    plan.scratch_bytes = plan.decoded_bytes + plan.product.scratch_bytes;
    return plan;
  }

  Status Run(const Call<MatMulNBitsOp>& call, const Plan& plan) const {
    const MatMulNBitsOp& op = call.op;
    const CodedColumns<T> weights = {call.in.b.data<uint8_t>(),
                                     call.in.scales.data<T>(),
                                     cuda::AnyArray::Of(call.in.zero_points),
                                     static_cast<int>(op.bits),
                                     op.k,
                                     op.n,
                                     op.block_size,
                                     CeilDiv(op.k, op.block_size)};
    const T *const a = call.in.a.data<T>(), *const bias =
                                                call.in.bias != nullptr
                                                    ? call.in.bias->data<T>()
                                                    : nullptr;
    T* const y = call.out.y.mutable_data<T>();
    if (reinterpret_cast<uintptr_t>(weights.codes) % sizeof(uint64_t) != 0)
      return Unsupported("B must start on a multiple of 8 bytes");
    if (plan.decoded_bytes == 0)
      return cuda::Launch(call.stream, MultiplyRowsKernel<T>,
                          CeilDiv(plan.rows * op.n, cuda::kWarpsInBlock),
                          weights, plan.rows, a, bias, y);
    T* const decoded = reinterpret_cast<T*>(call.scratch);
    TENON_TRY(cuda::Launch(call.stream, DecodeKernel<T>,
                           CeilDiv(op.n * op.k, cuda::kBlock), weights,
                           decoded));
    return plan.product.Run(a, decoded, y, /*alpha=*/1, {.bias = bias},
                            call.scratch + plan.decoded_bytes, call.stream);
  }
};

}  // namespace tenon::ops
