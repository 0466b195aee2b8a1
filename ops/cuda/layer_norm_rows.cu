#include "ops/cuda/layer_norm_rows.h"

#include <algorithm>
#include <cmath>

#include "ops/cuda/any_array.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/rows.h"

namespace tenon::cuda {
namespace {

// An operand whose rows repeat if it has fewer than the output.
template <typename T>
struct RepeatedRows {
  __device__ const T* At(int64_t row, int extent) const {
    if (count == 1) return data;
    return data + (row < count ? row : row % count) * extent;
  }

  const T* data = nullptr;
  int64_t count = 1;
};

template <typename T>
struct Operands {
  RepeatedRows<T> x;
  RepeatedRows<T> skip;
  // These three are one row each.
  const T* x_bias;
  const T* scale;
  const T* bias;
  T* y;
  T* sum;
  AnyFloats mean;
  AnyFloats inverse_deviation;
  float epsilon;
  bool subtracts_mean;
};

template <typename T>
__device__ PackBits<T> Add(PackBits<T> a, PackBits<T> b) {
  auto sums = a.Widened();
  const auto addends = b.Widened();
  for (int j = 0; j < kPackWidth<T>; ++j) sums.items[j] += addends.items[j];
  return PackBits<T>::Rounding(sums);
}

// Fills `packs` with this thread's share of the row that is to be normalised,
// and returns the row's first element.
template <int kPacks, typename T>
__device__ float ReadRow(const Row<T, kPacks>& row, int extent,
                         const Operands<T>& operands,
                         PackBits<T> (&packs)[kPacks]) {
  const T* const x = operands.x.At(row.index(), extent);
#pragma unroll
  for (int i = 0; i < kPacks; ++i) packs[i] = row.Read(x, i);
  T first = *x;
  if (operands.skip.data == nullptr) return Widen(first);

  const T* const skip = operands.skip.At(row.index(), extent);
  const T first_skip = *skip;
  PackBits<T> skips[kPacks];
#pragma unroll
  for (int i = 0; i < kPacks; ++i) skips[i] = row.Read(skip, i);
  if (operands.x_bias != nullptr) {
    first = Narrow<T>(Widen(first) + Widen(*operands.x_bias));
#pragma unroll
    for (int i = 0; i < kPacks; ++i)
      packs[i] = Add(packs[i], row.Read(operands.x_bias, i));
  }
#pragma unroll
  for (int i = 0; i < kPacks; ++i) {
    packs[i] = Add(packs[i], skips[i]);
    if (operands.sum != nullptr) row.Write(packs[i], row.In(operands.sum), i);
  }
  return Widen(Narrow<T>(Widen(first) + Widen(first_skip)));
}

template <int kPacks, typename T>
__global__ void __launch_bounds__(Rows::kMostThreads)
    LayerNormRowsKernel(const __grid_constant__ Rows rows,
                        const __grid_constant__ Operands<T> operands) {
  const Row<T, kPacks> row(rows);
  PackBits<T> scales, biases;
  const auto read_weights = [&](int i) {
    scales = row.Read(operands.scale, i);
    if (operands.bias != nullptr) biases = row.Read(operands.bias, i);
  };
  // With registers to spare, all the loads share one wait.
  if constexpr (kPacks == 1) read_weights(0);
  PackBits<T> bits[kPacks];
  const float first = ReadRow(row, rows.extent, operands, bits);
  typename PackBits<T>::Numbers packs[kPacks];
#pragma unroll
  for (int i = 0; i < kPacks; ++i) packs[i] = bits[i].Widened();
  const auto sum_of = [&](auto term) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
      if (!row.Covers(i)) continue;
      for (float& x : packs[i].items) sum += term(x);
    }
    return sum;
  };
  // Measured from one of its elements, a row far from zero keeps its digits.
  float origin = 0, shift = 0;
  if (operands.subtracts_mean) {
    origin = first;
    const float sum = sum_of([&](float& x) { return x -= origin; });
    shift = row.template Combine<0>(sum, 0, Plus()) / rows.extent;
  }
  const float squares = sum_of([&](float& x) {
    x -= shift;
    return x * x;
  });
  const float factor =
      rsqrtf(row.template Combine<1>(squares, 0, Plus()) / rows.extent +
             operands.epsilon);
#pragma unroll
  for (int i = 0; i < kPacks; ++i) {
    if (!row.Covers(i)) continue;
    if constexpr (kPacks > 1) read_weights(i);
    const auto scale = scales.Widened(), bias = biases.Widened();
    for (int j = 0; j < kPackWidth<T>; ++j)
      packs[i].items[j] =
          packs[i].items[j] * factor * scale.items[j] + bias.items[j];
    row.Write(PackBits<T>::Rounding(packs[i]), row.In(operands.y), i);
  }
  if (row.exists() && row.warp() == 0 && row.lane() == 0) {
    operands.mean.Write(row.index(), origin + shift);
    operands.inverse_deviation.Write(row.index(), factor);
  }
}

// Whether `tensor` is whole rows of `y`, from its last axes, in packs of T.
template <typename T>
bool HasRowsOf(const Tensor& tensor, const Tensor& y, int64_t extent) {
  const Shape& shape = tensor.shape();
  const size_t axes = shape.end() - std::ranges::find_if(shape, [](int64_t n) {
                        return n != 1;
                      });
  return tensor.type() == kElementTypeOf<T> && tensor.size() >= extent &&
         Pack<T, kPackWidth<T>>::Aligns(tensor.data<T>()) &&
         Product(y.shape().slice(y.rank() - axes)) == tensor.size();
}

}  // namespace

template <BulkFloat T>
Result<bool> TryLayerNormRows(const LayerNorm& norm, const SkipSum& addends,
                              Stream& stream) {
  const Shape& shape = norm.y.shape();
  const int64_t extent = Product(shape.slice(norm.axis));
  const auto has_rows = [&](const Tensor* tensor) {
    return tensor == nullptr || HasRowsOf<T>(*tensor, norm.y, extent);
  };
  const auto is_row = [&](const Tensor* tensor) {
    return tensor == nullptr || (has_rows(tensor) && tensor->size() == extent);
  };
  const auto rows = Rows::Of<T>({Product(shape.slice(0, norm.axis)), extent, 1},
                                stream, norm.y.data<T>());
  if (!rows || extent % kPackWidth<T> != 0 || !has_rows(&norm.x) ||
      !has_rows(addends.skip) || !has_rows(addends.sum) ||
      !is_row(addends.x_bias) || !is_row(&norm.scale) || !is_row(norm.bias))
    return false;
  const auto data = [](const Tensor* tensor) {
    return tensor != nullptr ? tensor->data<T>() : nullptr;
  };
  const Operands<T> operands = {
      .x = {norm.x.data<T>(), norm.x.size() / extent},
      .skip = {data(addends.skip),
               addends.skip != nullptr ? addends.skip->size() / extent : 1},
      .x_bias = data(addends.x_bias),
      .scale = norm.scale.data<T>(),
      .bias = data(norm.bias),
      .y = norm.y.mutable_data<T>(),
      .sum = addends.sum != nullptr ? addends.sum->mutable_data<T>() : nullptr,
      .mean = AnyFloats::Of(norm.mean),
      .inverse_deviation = AnyFloats::Of(norm.inverse_deviation),
      .epsilon = norm.epsilon,
      .subtracts_mean = norm.subtracts_mean};
  NotePath("rows in registers");
  TENON_TRY(Launch(stream,
                   rows->packs == 1 ? LayerNormRowsKernel<1, T>
                                    : LayerNormRowsKernel<Rows::kManyPacks, T>,
                   rows->grid(), *rows, operands));
  return true;
}

template Result<bool> TryLayerNormRows<Float16>(const LayerNorm&,
                                                const SkipSum&, Stream&);
template Result<bool> TryLayerNormRows<BFloat16>(const LayerNorm&,
                                                 const SkipSum&, Stream&);
template Result<bool> TryLayerNormRows<float>(const LayerNorm&, const SkipSum&,
                                              Stream&);

}  // namespace tenon::cuda
