#include "ops/cuda/convert.h"

#include "ops/cuda/any_array.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/map.h"

namespace tenon::cuda {
namespace {

using enum ElementType;

// What a kernel needs to know of a type, since it cannot call the functions
// that say so.
struct Coding {
  explicit Coding(ElementType type)
      : type(type), bits(BitsOf(type)), is_float(IsFloat(type)) {}

  ElementType type;
  int bits;
  bool is_float;
};

// Exact is int64, uint64 or float64, whichever holds every value of the type.
template <typename Exact>
__device__ Exact Read(Coding from, const void* input, int64_t i) {
  if (from.bits > 8) return AnyArray{input, from.type}.Read<Exact>(i);
  const uint8_t code = static_cast<const uint8_t*>(input)[i];
  if constexpr (std::is_floating_point_v<Exact>) {
    return from.type == kFloat8E8M0 ? DecodeFloat8E8M0(code)
                                    : FloatFormat::Of(from.type).Decode(code);
  } else {
    const int sign =
        from.type == kInt8 || from.type == kInt4 || from.type == kInt2
            ? 1 << (from.bits - 1)
            : 0;
    return (code ^ sign) - sign;
  }
}

template <typename T, typename Number>
__device__ void Store(void* output, int64_t i, Number number) {
  static_cast<T*>(output)[i] = static_cast<T>(number);
}

template <typename Exact>
__device__ void Write(Exact value, Coding to, ConvertOptions options,
                      void* output, int64_t i) {
  switch (to.type) {
    case kBool:
      return Store<bool>(output, i, value);
    case kFloat32:
      return Store<float>(output, i, value);
    case kFloat64:
      return Store<double>(output, i, value);
    case kInt64:
      return Store<int64_t>(output, i, ToInteger<int64_t>(value));
    case kUint64:
      return Store<uint64_t>(output, i, ToInteger<uint64_t>(value));
    case kInt32:
      return Store<int32_t>(output, i, ToInteger<int32_t>(value));
    case kUint32:
      return Store<uint32_t>(output, i, ToInteger<uint32_t>(value));
    case kFloat8E8M0:
      return Store<uint8_t>(
          output, i,
          EncodeFloat8E8M0(ForRounding(value), options.saturate,
                           options.round_mode));
    default:
      const uint32_t code =
          to.is_float
              ? FloatFormat::Of(to.type).Encode(
                    ForRounding(value), options.saturate && to.bits == 8)
              : static_cast<uint32_t>(ToInteger<uint16_t>(value)) &
                    ((1U << to.bits) - 1);
      return to.bits == 16 ? Store<uint16_t>(output, i, code)
                           : Store<uint8_t>(output, i, code);
  }
}

template <typename Exact>
Status ConvertThrough(const Tensor& input, Tensor& output, Stream& stream,
                      ConvertOptions options) {
  const Coding from(input.type()), to(output.type());
  const void* const source = input.raw();
  void* const target = output.mutable_raw();
  return ForEach(stream, input.size(), [=] __device__(int64_t i) {
    Write(Read<Exact>(from, source, i), to, options, target, i);
  });
}

}  // namespace

Status Convert(const Tensor& input, Tensor& output, Stream& stream,
               ConvertOptions options) {
  const ElementType from = input.type(), to = output.type();
  if (from == to)
    return stream.Copy(output.mutable_raw(), output.device(), input.raw(),
                       input.device(), input.bytes());
  if (from == kFloat32 && to == kFloat16)
    return MapTensors<Float16, float>(stream, Unchanged(), output, input);
  if (from == kFloat32 && to == kBFloat16)
    return MapTensors<BFloat16, float>(stream, Unchanged(), output, input);
  if (from == kFloat16 && to == kFloat32)
    return MapTensors<float, Float16>(stream, Unchanged(), output, input);
  if (from == kBFloat16 && to == kFloat32)
    return MapTensors<float, BFloat16>(stream, Unchanged(), output, input);
  if (IsFloat(from))
    return ConvertThrough<double>(input, output, stream, options);
  if (from == kUint64)
    return ConvertThrough<uint64_t>(input, output, stream, options);
  return ConvertThrough<int64_t>(input, output, stream, options);
}

}  // namespace tenon::cuda
