#include "ops/cuda/quantize.h"

#include <algorithm>
#include <cmath>

#include "ops/cuda/launch.h"
#include "ops/cuda/small_numbers.h"
#include "ops/cuda/team.h"
#include "ops/shared/extremes.h"
#include "ops/shared/rounded_product.h"

namespace tenon::cuda {
namespace {

using enum ElementType;

template <typename T>
const T* ElementsOf(const Tensor& tensor) {
  return reinterpret_cast<const T*>(tensor.raw());
}

uint8_t* BytesOf(Tensor& tensor) {
  return reinterpret_cast<uint8_t*>(tensor.mutable_raw());
}

template <int kWidth, typename Function, typename Out, typename... In>
__device__ void ApplyToPacks(const Function& function, Out* output,
                             const Pack<In, kWidth>... packs) {
  Pack<Out, kWidth> results;
  for (int i = 0; i < kWidth; ++i)
    results.items[i] = static_cast<Out>(function(packs.items[i]...));
  results.Store(output);
}

// With the whole grid, a pack at a time. `make` reads the parameters and gives
// the function of one element.
template <typename Make, typename Out, typename... In>
__global__ void ApplyKernel(int64_t count, const __grid_constant__ Make make,
                            Out* output, const In*... inputs) {
  constexpr int kWidth = 16 / std::max({sizeof(Out), sizeof(In)...});
  const auto function = make();
  const bool aligned = Pack<Out, kWidth>::Aligns(output) &&
                       (Pack<In, kWidth>::Aligns(inputs) && ...);
  const int64_t packs = aligned ? count / kWidth : 0,
                threads = int64_t{gridDim.x} * kBlock;
  for (int64_t i = ThreadInGrid(); i < packs; i += threads)
    ApplyToPacks<kWidth>(function, output + i * kWidth,
                         Pack<In, kWidth>::At(inputs + i * kWidth)...);
  for (int64_t i = packs * kWidth + ThreadInGrid(); i < count; i += threads)
    output[i] = static_cast<Out>(function(inputs[i]...));
}

template <typename Make, typename Out, typename... In>
Status Apply(Stream& stream, int64_t count, const Make& make, Out* output,
             const In*... inputs) {
  constexpr int kWidth = 16 / std::max({sizeof(Out), sizeof(In)...}),
                kBlocksOfMultiprocessor = 16;
  const int64_t blocks = std::clamp<int64_t>(
      CeilDiv(count, kWidth * kBlock), 1,
      GpuStream::Of(stream).multiprocessors() * kBlocksOfMultiprocessor);
  return Launch(stream, ApplyKernel<Make, Out, In...>, blocks, count, make,
                output, inputs...);
}

// The scale and zero point of each element.
struct Parameters {
  Parameters(const Quantization& given, const Tensor& x)
      : scales(AnyNumbers::Of(&given.scale)),
        zero_points(AnyNumbers::Of(given.zero_point)),
        is_single(given.scale.size() == 1),
        split(is_single ? AxisSplit{} : SplitAt(x.shape(), given.axis)),
        block(given.block_size),
        blocks(is_single || block == 0 ? 0 : given.scale.shape()[given.axis]) {}

  __device__ int64_t PositionFor(int64_t i) const {
    if (is_single) return 0;
    const int64_t line = i / split.inner, index = line % split.extent;
    if (block == 0) return index;
    return (line / split.extent * blocks + index / block) * split.inner +
           i % split.inner;
  }

  AnyNumbers scales;
  AnyNumbers zero_points;
  bool is_single;
  AxisSplit split;
  int64_t block;
  int64_t blocks;
};

// One scale and zero point for all of an array of bytes.
struct ByteScale {
  __device__ int Quantize(float x) const {
    return type.Bits(x / scale, zero_point);
  }
  __device__ float Dequantize(uint8_t bits) const {
    return RoundedProduct(static_cast<float>(type.Value(bits)) - zero_point,
                          scale);
  }

  SmallInteger type;
  float scale;
  float zero_point;
};

template <bool kQuantizes>
struct PerTensor {
  __device__ auto operator()() const {
    const ByteScale both = {type, parameters.scales.Read(0),
                            parameters.zero_points.Read(0)};
    return [both](auto x) {
      if constexpr (kQuantizes) {
        return both.Quantize(x);
      } else {
        return both.Dequantize(x);
      }
    };
  }

  Parameters parameters;
  SmallInteger type;
};

bool IsByte(ElementType type) { return type == kInt8 || type == kUint8; }

template <typename Real>
__device__ Real RoundTo(ElementType precision, Real x) {
  if (precision == kFloat16) return Widen(Narrow<Float16>(x));
  return precision == kBFloat16 ? Widen(Narrow<BFloat16>(x)) : x;
}

template <typename Real>
Status QuantizeEach(const Parameters& parameters, ElementType precision,
                    const Tensor& x, AnyCodes y, Stream& stream) {
  const AnyNumbers values = AnyNumbers::Of(&x);
  return ForEach(stream, x.size(), [=] __device__(int64_t i) {
    const int64_t at = parameters.PositionFor(i);
    const Real quotient = RoundTo(precision, values.Read<Real>(i)) /
                          RoundTo(precision, parameters.scales.Read<Real>(at));
    // Adding +0 would take the sign from -0.
    y.Write<Real>(i, RoundTo(precision, quotient),
                  parameters.zero_points.array.data != nullptr
                      ? parameters.zero_points.Read<Real>(at)
                      : -Real{0});
  });
}

// Both include 0, and are NaN if any value is.
struct Extremes {
  __device__ void Include(Extremes other) {
    low = MinKeepingNan()(low, other.low);
    high = MaxKeepingNan()(high, other.high);
  }

  __device__ Extremes OfBlock() const {
    __shared__ Extremes of_warps[kWarpsInBlock];
    Extremes all = {CombineInWarp(low, MinKeepingNan()),
                    CombineInWarp(high, MaxKeepingNan())};
    if (threadIdx.x % kWarp == 0) of_warps[threadIdx.x / kWarp] = all;
    __syncthreads();
    for (const Extremes& each : of_warps) all.Include(each);
    return all;
  }

  float low;
  float high;
};
static_assert(kBlock * sizeof(Extremes) == kDynamicQuantizeScratchBytes);

__global__ void ExtremesKernel(const float* x, int64_t count, Extremes* parts) {
  using Four = Pack<float, 4>;
  const int64_t packs = Four::Aligns(x) ? count / 4 : 0,
                threads = int64_t{gridDim.x} * kBlock;
  Extremes own = {};
#pragma unroll 4
  for (int64_t i = ThreadInGrid(); i < packs; i += threads) {
    const Four four = Four::At(x + 4 * i);
    for (const float each : four.items) own.Include({each, each});
  }
  for (int64_t i = 4 * packs + ThreadInGrid(); i < count; i += threads)
    own.Include({x[i], x[i]});
  own = own.OfBlock();
  if (threadIdx.x == 0) parts[blockIdx.x] = own;
}

// Every block works out the same parameters, which saves a launch.
struct FromExtremes {
  __device__ auto operator()() const {
    constexpr float kSteps = 255;
    const auto [low, high] =
        (threadIdx.x < count ? parts[threadIdx.x] : Extremes{}).OfBlock();
    const float step = (high - low) / kSteps;
    ByteScale both = {{0, UINT8_MAX}, step == 0 ? 1 : step, 0};
    both.zero_point = static_cast<float>(both.Quantize(-low));
    if (ThreadInGrid() == 0) {
      *scale = both.scale;
      *zero_point = static_cast<uint8_t>(both.zero_point);
    }
    return [both](float x) { return both.Quantize(x); };
  }

  const Extremes* parts;
  int64_t count;
  float* scale;
  uint8_t* zero_point;
};

struct QuantizedSum {
  __device__ auto operator()() const {
    return [this](uint8_t x, uint8_t y) {
      const float sum = a.Dequantize(x) + b.Dequantize(y);
      return c.Quantize(sum < floor ? floor : sum);
    };
  }

  ByteScale a;
  ByteScale b;
  ByteScale c;
  float floor;
};

}  // namespace

Status Quantize(const Quantization& quantization, ElementType precision,
                bool saturate, const Tensor& x, Tensor& y, Stream& stream) {
  const Parameters parameters(quantization, x);
  const AnyCodes codes = AnyCodes::Of(y, saturate);
  if (parameters.is_single && x.type() == kFloat32 && precision == kFloat32 &&
      IsByte(y.type())) {
    NotePath("per tensor");
    return Apply(stream, x.size(), PerTensor<true>{parameters, codes.integer},
                 BytesOf(y), x.data<float>());
  }
  NotePath("per element");
  // Only float64 holds every int32.
  return precision == kFloat64 || precision == kInt32
             ? QuantizeEach<double>(parameters, precision, x, codes, stream)
             : QuantizeEach<float>(parameters, precision, x, codes, stream);
}

Status Dequantize(const Quantization& quantization, const Tensor& x, Tensor& y,
                  Stream& stream) {
  const Parameters parameters(quantization, x);
  const AnyNumbers codes = AnyNumbers::Of(&x);
  if (parameters.is_single && IsByte(x.type()) && y.type() == kFloat32) {
    NotePath("per tensor");
    return Apply(stream, x.size(), PerTensor<false>{parameters, codes.integer},
                 y.mutable_data<float>(), ElementsOf<uint8_t>(x));
  }
  NotePath("per element");
  const AnyFloats values = AnyFloats::Of(&y);
  return ForEach(stream, x.size(), [=] __device__(int64_t i) {
    const int64_t at = parameters.PositionFor(i);
    values.Write(i, (codes.Read(i) - parameters.zero_points.Read(at)) *
                        parameters.scales.Read(at));
  });
}

Status DynamicQuantize(const Tensor& x, Tensor& y, Tensor& scale,
                       Tensor& zero_point, std::byte* scratch, Stream& stream) {
  constexpr int kElementsOfThread = 16;
  auto* const parts = reinterpret_cast<Extremes*>(scratch);
  const int64_t count =
      std::min<int64_t>(CeilDiv(x.size(), kElementsOfThread * kBlock), kBlock);
  TENON_TRY(
      Launch(stream, ExtremesKernel, count, x.data<float>(), x.size(), parts));
  return Apply(stream, x.size(),
               FromExtremes{parts, count, scale.mutable_data<float>(),
                            BytesOf(zero_point)},
               BytesOf(y), x.data<float>());
}

Status AddQuantized(const Tensor& a, const Tensor& b, Tensor& c,
                    std::span<const float> scales,
                    std::span<const int64_t> zero_points, bool relu,
                    Stream& stream) {
  const auto of = [&](size_t i) {
    return ByteScale{SmallInteger::Of(c.type()), scales[i],
                     static_cast<float>(zero_points[i])};
  };
  return Apply(stream, c.size(),
               QuantizedSum{of(0), of(1), of(2), relu ? 0 : -INFINITY},
               BytesOf(c), ElementsOf<uint8_t>(a), ElementsOf<uint8_t>(b));
}

}  // namespace tenon::cuda
