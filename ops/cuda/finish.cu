#include "ops/cuda/finish.h"

#include <algorithm>

#include "ops/cuda/fast_math.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/shared/activations.h"

namespace tenon::cuda {
namespace {

template <typename T>
struct Parts {
  Finishing<T> parts[kMostFinishings];
  int64_t rows;
  unsigned blocks_of_part;
};

// The choice is made once for all the numbers.
template <typename T, int kWidth>
__device__ __forceinline__ void ActivateAll(const Activation& activation,
                                            Wide<T> (&numbers)[kWidth]) {
  const auto apply = [&](auto function) {
#pragma unroll
    for (Wide<T>& x : numbers) x = function(x);
  };
  const auto apply_plain = [&](Activation::Kind kind) {
    const Activation known = {kind, activation.min, activation.max,
                              activation.alpha};
    apply([&](Wide<T> x) { return scalar::Activate(known, x); });
  };
  using enum Activation::Kind;
  if (activation.kind == kClamp) apply_plain(kClamp);
  if (activation.kind == kGelu && activation.alpha == 0)
    apply([](auto x) { return GeluFor<T>(x); });
  if (activation.kind == kGelu && activation.alpha != 0)
    apply([](auto x) { return GeluTanhFor<T>(x); });
  if (activation.kind == kSwish)
    apply([&](auto x) { return SwishFor<T>(x, activation.alpha); });
  if (activation.kind == kHardSwish) apply_plain(kHardSwish);
  if (activation.kind == kLeakyRelu) apply_plain(kLeakyRelu);
}

template <typename T, int kWidth>
__device__ __forceinline__ void AddIfAny(const T* array, int64_t offset,
                                         Wide<T> (&numbers)[kWidth]) {
  if (array == nullptr) return;
  const auto pack = Pack<T, kWidth>::At(array + offset);
#pragma unroll
  for (int i = 0; i < kWidth; ++i) numbers[i] += Widen(pack.items[i]);
}

template <int kWidth, typename T>
__global__ void FinishKernel(const __grid_constant__ Parts<T> all) {
  using Items = Pack<T, kWidth>;
  const Finishing<T>& part = all.parts[blockIdx.x / all.blocks_of_part];
  const int64_t first =
      (int64_t{blockIdx.x % all.blocks_of_part} * kBlock + threadIdx.x) *
      kWidth;
  if (first >= all.rows * part.columns) return;
  const int64_t row = first / part.columns, column = first - row * part.columns;
  Items pack = Items::At(part.sums + row * part.stride + column);
  Wide<T> numbers[kWidth], factors[kWidth] = {};
  for (int i = 0; i < kWidth; ++i) numbers[i] = Widen(pack.items[i]);
  AddIfAny(part.epilogue.bias, column, numbers);
  AddIfAny(part.epilogue.residual, row * part.epilogue.residual_stride + column,
           numbers);
  AddIfAny(part.factors, row * part.stride + column, factors);
  AddIfAny(part.factor_bias, column, factors);
  ActivateAll<T>(part.epilogue.activation, numbers);
  for (int i = 0; i < kWidth; ++i)
    pack.items[i] = Narrow<T>(part.factors != nullptr ? numbers[i] * factors[i]
                                                      : numbers[i]);
  pack.Store(part.output + first);
}

template <typename T>
bool IsIdle(const Finishing<T>& part) {
  return part.sums == part.output && part.epilogue.bias == nullptr &&
         part.epilogue.residual == nullptr && part.factors == nullptr &&
         part.epilogue.activation.kind == Activation::Kind::kNone;
}

template <typename T>
bool HasPacks(const Finishing<T>& part) {
  const T* const arrays[] = {part.sums,        part.output,
                             part.factors,     part.epilogue.bias,
                             part.factor_bias, part.epilogue.residual};
  return (part.columns | part.stride | part.epilogue.residual_stride) %
                 kPackWidth<T> ==
             0 &&
         std::ranges::all_of(arrays, Pack<T, kPackWidth<T>>::Aligns);
}

}  // namespace

template <typename T>
Status FinishRows(std::span<const Finishing<T>> parts, int64_t rows,
                  Stream& stream) {
  if (std::ranges::all_of(parts, IsIdle<T>)) return Ok();
  NotePath("a pass for the epilogue");
  // Packs of float64 are not worth their time to compile.
  constexpr int kWidth = sizeof(T) < 8 ? kPackWidth<T> : 1;
  const bool packs = std::ranges::all_of(parts, HasPacks<T>);
  const int64_t columns =
      std::ranges::max(parts, {}, &Finishing<T>::columns).columns;
  const int64_t blocks =
      CeilDiv(rows * columns, int64_t{kBlock} * (packs ? kWidth : 1));
  Parts<T> all = {{}, rows, static_cast<unsigned>(blocks)};
  std::ranges::copy(parts, all.parts);
  return Launch(stream, packs ? FinishKernel<kWidth, T> : FinishKernel<1, T>,
                blocks * std::ssize(parts), all);
}

template Status FinishRows(std::span<const Finishing<Float16>>, int64_t,
                           Stream&);
template Status FinishRows(std::span<const Finishing<BFloat16>>, int64_t,
                           Stream&);
template Status FinishRows(std::span<const Finishing<float>>, int64_t, Stream&);
template Status FinishRows(std::span<const Finishing<double>>, int64_t,
                           Stream&);

}  // namespace tenon::cuda
