#include "ops/cuda/layer_norm.h"

#include <cmath>

#include "ops/cuda/any_array.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/layer_norm_rows.h"
#include "ops/cuda/map.h"
#include "ops/cuda/nest.h"
#include "ops/cuda/team.h"

namespace tenon::cuda {
namespace {

struct Operands {
  AnyArray x;
  AnyArray scale;
  AnyArray bias;
  Nest broadcast;  // Of the scale and the bias.
  AnyFloats mean;
  AnyFloats inverse_deviation;
  float epsilon;
  bool subtracts_mean;
};

// With packs, every operand is of type T, and the scale and the bias have a
// value for each column.
template <int kWidth, typename T>
__device__ Pack<Wide<T>, kWidth> Load(AnyArray array, int64_t at) {
  Pack<Wide<T>, kWidth> wide;
  if constexpr (kWidth == 1) {
    wide.items[0] = array.Read<Wide<T>>(at);
  } else {
    const auto pack =
        Pack<T, kWidth>::At(static_cast<const T*>(array.data) + at);
    for (int i = 0; i < kWidth; ++i) wide.items[i] = Widen(pack.items[i]);
  }
  return wide;
}

template <int kWidth, typename T>
__global__ void LayerNormKernel(const __grid_constant__ Teams teams,
                                const __grid_constant__ Operands operands,
                                T* y) {
  using Number = Wide<T>;
  const Team team(teams);
  if (!team.has_line()) return;
  const auto mean_of = [&](auto term) {
    Number sum = 0;
    team.ForEach<kWidth>([&](int64_t at, int64_t /*column*/) {
      for (const auto pack = Load<kWidth, T>(operands.x, at);
           const Number x : pack.items)
        sum += term(x);
    });
    return team.Combine(sum, Plus()) / teams.split.extent;
  };
  // Measured from one of its elements, a row far from zero keeps its digits.
  const bool centers = operands.subtracts_mean && teams.split.extent > 0;
  const Number origin =
      centers ? operands.x.Read<Number>(team.line() * teams.split.extent) : 0;
  const Number shift = operands.subtracts_mean
                           ? mean_of([&](Number x) { return x - origin; })
                           : 0;
  const Number variance = mean_of(
      [&](Number x) { return (x - origin - shift) * (x - origin - shift); });
  const Number factor = 1 / std::sqrt(variance + operands.epsilon);
  if (team.leads()) {
    operands.mean.Write(team.line(), origin + shift);
    operands.inverse_deviation.Write(team.line(), factor);
  }
  team.ForEach<kWidth>([&](int64_t at, int64_t column) {
    const Offsets places =
        kWidth > 1 ? Offsets{column, column} : operands.broadcast.At(at);
    const auto x = Load<kWidth, T>(operands.x, at),
               scale = Load<kWidth, T>(operands.scale, places[0]);
    const auto bias = operands.bias.data != nullptr
                          ? Load<kWidth, T>(operands.bias, places[1])
                          : Pack<Number, kWidth>{};
    Pack<T, kWidth> results;
    for (int i = 0; i < kWidth; ++i)
      results.items[i] =
          Narrow<T>((x.items[i] - origin - shift) * factor * scale.items[i] +
                    bias.items[i]);
    results.Store(y + at);
  });
}

}  // namespace

template <typename T>
Status LayerNorm::Run(Stream& stream) const {
  if constexpr (BulkFloat<T>) {
    TENON_ASSIGN(const bool done, TryLayerNormRows<T>(*this, {}, stream));
    if (done) return Ok();
  }
  NotePath("three passes");
  constexpr int kWidth = kPackWidth<T>;
  const AxisSplit rows = {Product(x.shape().slice(0, axis)),
                          Product(x.shape().slice(axis)), 1};
  const auto has_packs = [](const Tensor& tensor) {
    return tensor.type() == kElementTypeOf<T> &&
           Pack<T, kWidth>::Aligns(tensor.data<T>());
  };
  const auto is_row = [&](const Tensor& tensor) {
    const size_t axes = std::min(tensor.rank(), x.rank() - axis);
    return has_packs(tensor) && tensor.size() == rows.extent &&
           Product(tensor.shape().slice(tensor.rank() - axes)) == rows.extent;
  };
  const bool packs = rows.extent % kWidth == 0 && has_packs(x) &&
                     has_packs(y) && is_row(scale) &&
                     (bias == nullptr || is_row(*bias));
  const Operands operands = {
      AnyArray::Of(&x),
      AnyArray::Of(&scale),
      AnyArray::Of(bias),
      Nest::Broadcasting(
          x.shape(),
          {scale.shape(), (bias != nullptr ? *bias : scale).shape()}),
      AnyFloats::Of(mean),
      AnyFloats::Of(inverse_deviation),
      epsilon,
      subtracts_mean};
  TENON_TRY(operands.broadcast.Check());
  const Teams teams(rows, packs ? kWidth : 1);
  return Launch(stream,
                packs ? LayerNormKernel<kWidth, T> : LayerNormKernel<1, T>,
                teams.blocks(), teams, operands, y.mutable_data<T>());
}

template <typename T>
Status LayerNorm::RunOnSum(const Tensor* x_bias, const Tensor& skip,
                           Tensor* sum, Stream& stream) const {
  TENON_ASSIGN(const bool done,
               TryLayerNormRows<T>(*this, {x_bias, &skip, sum}, stream));
  if (done) return Ok();
  NotePath("separate sums");
  Tensor& total = sum != nullptr ? *sum : y;
  if (x_bias != nullptr)
    TENON_TRY(MapTensors<T, T, T>(stream, Plus(), total, x, *x_bias));
  TENON_TRY(MapTensors<T, T, T>(stream, Plus(), total,
                                x_bias != nullptr ? total : x, skip));
  return LayerNorm{total, scale,   bias,          y, mean, inverse_deviation,
                   axis,  epsilon, subtracts_mean}
      .Run<T>(stream);
}

template Status LayerNorm::RunOnSum<Float16>(const Tensor*, const Tensor&,
                                             Tensor*, Stream&) const;
template Status LayerNorm::RunOnSum<BFloat16>(const Tensor*, const Tensor&,
                                              Tensor*, Stream&) const;
template Status LayerNorm::RunOnSum<float>(const Tensor*, const Tensor&,
                                           Tensor*, Stream&) const;
template Status LayerNorm::Run<Float16>(Stream&) const;
template Status LayerNorm::Run<BFloat16>(Stream&) const;
template Status LayerNorm::Run<float>(Stream&) const;
template Status LayerNorm::Run<double>(Stream&) const;

}  // namespace tenon::cuda
