#include "ops/cuda/pool.h"

#include <algorithm>
#include <cmath>

#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/pack_bits.h"
#include "ops/shared/extremes.h"
#include "ops/shared/seek.h"

namespace tenon::cuda {
namespace {

// A thread takes one channel of one window.
template <typename T>
struct Images {
  explicit Images(const KernelCall& call)
      : x(call.inputs[0]->tensor().data<T>()),
        y(call.outputs[0]->tensor().mutable_data<T>()),
        channels(call.outputs[0]->tensor().shape().back()),
        outputs(call.outputs[0]->tensor().size()) {}

  // Calls `visit(value, input pixel)`, and returns as Volume::ForEachTap.
  template <typename Visit>
  __device__ double ForEachValue(const Volume& volume, int64_t output,
                                 Visit visit) const {
    const T* const channel = x + output % channels;
    return volume.ForEachTap(output / channels,
                             [&](uint64_t /*tap*/, int64_t pixel) {
                               visit(Widen(channel[pixel * channels]), pixel);
                             });
  }

  const T* x;
  T* y;
  int64_t channels;
  int64_t outputs;
};

// As ONNX counts, through a channel-first input.
__device__ int64_t IndexOf(const Volume& volume, int64_t pixel, int64_t channel,
                           int64_t channels, bool column_major) {
  const int64_t pixels = volume.Count(&WindowAxis::input);
  int64_t rest = pixel, reversed = 0;
  for (int i = volume.rank - 1; i >= 0; --i) {
    reversed = reversed * volume.axes[i].input + rest % volume.axes[i].input;
    rest /= volume.axes[i].input;
  }
  return (rest * channels + channel) * pixels +
         (column_major ? reversed : pixel % pixels);
}

// Windows on two axes in 32-bit arithmetic, a pack of channels to a thread.
template <BulkFloat T>
struct PackedImages {
  static constexpr int kWidth = kPackWidth<T>;

  struct Axis {
    explicit Axis(const WindowAxis& axis)
        : input(axis.input),
          output(axis.output),
          kernel(axis.kernel),
          stride(axis.stride),
          pad(axis.pad_begin),
          padded(axis.input + axis.pad_end) {}

    static bool Suits(const WindowAxis& axis) {
      constexpr int64_t kFar = 1 << 15;
      return axis.dilation == 1 && axis.pad_begin >= 0 && axis.pad_end >= 0 &&
             std::max({axis.input, axis.output, axis.kernel, axis.stride,
                       axis.pad_begin, axis.pad_end}) < kFar;
    }

    int input, output, kernel, stride, pad, padded;
  };

  // The taps of one window along an axis.
  struct Span {
    // Takes this axis out of `pixel`.
    __device__ Span(const Axis& axis, unsigned& pixel) {
      const int start = pixel % axis.output * axis.stride - axis.pad;
      pixel /= axis.output;
      begin = std::max(start, 0);
      end = std::max(std::min(start + axis.kernel, axis.input), begin);
      padded = std::min(axis.kernel, axis.padded - start);
    }

    int begin, end;  // On the input.
    int padded;      // How many are on the input or its padding.
  };

  static bool Suits(const Images<T>& images, const Volume& volume) {
    return volume.rank == 2 &&
           std::all_of(volume.axes, volume.axes + 2, Axis::Suits) &&
           images.channels % kWidth == 0 && images.outputs <= INT32_MAX &&
           Pack<T, kWidth>::Aligns(images.x) &&
           Pack<T, kWidth>::Aligns(images.y);
  }

  PackedImages(const Images<T>& images, const Volume& volume)
      : images(images), down(volume.axes[0]), across(volume.axes[1]) {}

  // Calls `visit(numbers)` for the taps on the input. Returns how many those
  // are, or with `counts_padding` how many are on the input or its padding.
  template <typename Visit>
  __device__ int ForEachPack(unsigned output, bool counts_padding,
                             Visit visit) const {
    constexpr int kInFlight = 3;
    const unsigned packs = images.channels / kWidth;
    unsigned image = output / packs;
    const Span columns(across, image), rows(down, image);
    for (int row = rows.begin; row < rows.end; ++row) {
      const T* const line =
          images.x + output % packs * kWidth +
          (int64_t{image} * down.input + row) * across.input * images.channels;
      for (int first = columns.begin; first < columns.end; first += kInFlight) {
        PackBits<T> taps[kInFlight];
#pragma unroll
        for (int i = 0; i < kInFlight; ++i)
          taps[i] = PackBits<T>::At(
              line + std::min(first + i, columns.end - 1) * images.channels);
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) {
          if (first + i < columns.end) visit(taps[i].Widened());
        }
      }
    }
    const int taps = (rows.end - rows.begin) * (columns.end - columns.begin);
    return counts_padding && taps > 0 ? rows.padded * columns.padded : taps;
  }

  Images<T> images;
  Axis down;
  Axis across;
};

template <typename T>
__global__ void MaxPoolKernel(const __grid_constant__ PackedImages<T> packed) {
  constexpr int kWidth = kPackWidth<T>;
  const int64_t own = ThreadInGrid();
  if (own * kWidth >= packed.images.outputs) return;
  Pack<float, kWidth> best;
  for (float& item : best.items) item = kLowest<float>;
  packed.ForEachPack(own, false, [&](const Pack<float, kWidth>& tap) {
    for (int j = 0; j < kWidth; ++j)
      best.items[j] = MaxKeepingNan()(best.items[j], tap.items[j]);
  });
  PackBits<T>::Rounding(best).Store(packed.images.y + own * kWidth);
}

template <typename T>
__global__ void AveragePoolKernel(
    const __grid_constant__ PackedImages<T> packed, bool counts_padding) {
  constexpr int kWidth = kPackWidth<T>;
  const int64_t own = ThreadInGrid();
  if (own * kWidth >= packed.images.outputs) return;
  double sums[kWidth] = {};
  const int count = packed.ForEachPack(own, counts_padding,
                                       [&](const Pack<float, kWidth>& tap) {
                                         for (int j = 0; j < kWidth; ++j)
                                           sums[j] += tap.items[j];
                                       });
  const double share = 1.0 / std::max(count, 1);
  Pack<float, kWidth> means;
  for (int j = 0; j < kWidth; ++j)
    means.items[j] = static_cast<float>(sums[j] * share);
  PackBits<T>::Rounding(means).Store(packed.images.y + own * kWidth);
}

template <typename T, typename... Arguments>
Status LaunchPacked(Stream& stream,
                    void (*kernel)(PackedImages<T>, Arguments...),
                    const Images<T>& images, const Volume& volume,
                    Arguments... arguments) {
  NotePath("packs of channels");
  return Launch(stream, kernel, CeilDiv(images.outputs / kPackWidth<T>, kBlock),
                PackedImages<T>(images, volume), arguments...);
}

}  // namespace

template <typename T>
Status MaxPool(const KernelCall& call, const Volume& volume, int64_t* indices,
               bool column_major) {
  const Images<T> images(call);
  if constexpr (BulkFloat<T>) {
    if (indices == nullptr && PackedImages<T>::Suits(images, volume))
      return LaunchPacked(call.stream, MaxPoolKernel<T>, images, volume);
  }
  return ForEach(call.stream, images.outputs, [=] __device__(int64_t i) {
    Candidate<Wide<T>> best = {kLowest<Wide<T>>, -1};
    images.ForEachValue(volume, i, [&](Wide<T> value, int64_t pixel) {
      if (best.index < 0 || SeekMaximum::Beats(value, best.value))
        best = {value, pixel};
    });
    images.y[i] = Narrow<T>(best.value);
    if (indices != nullptr)
      indices[i] = best.index < 0
                       ? -1
                       : IndexOf(volume, best.index, i % images.channels,
                                 images.channels, column_major);
  });
}

template <typename T>
Status AveragePool(const KernelCall& call, const Volume& volume,
                   bool counts_padding) {
  const Images<T> images(call);
  if constexpr (BulkFloat<T>) {
    if (PackedImages<T>::Suits(images, volume))
      return LaunchPacked(call.stream, AveragePoolKernel<T>, images, volume,
                          counts_padding);
  }
  return ForEach(call.stream, images.outputs, [=] __device__(int64_t i) {
    double sum = 0;
    int64_t count = 0;
    const double padded =
        images.ForEachValue(volume, i, [&](double value, int64_t /*pixel*/) {
          sum += value;
          ++count;
        });
    images.y[i] =
        Narrow<T>(count == 0 ? 0 : sum / (counts_padding ? padded : count));
  });
}

// Values are measured against the largest, so that no power of them overflows.
template <typename T>
Status NormPool(const KernelCall& call, const Volume& volume, double p) {
  const Images<T> images(call);
  return ForEach(call.stream, images.outputs, [=] __device__(int64_t i) {
    double largest = 0, sum = 0;
    images.ForEachValue(volume, i, [&](double value, int64_t /*pixel*/) {
      largest = MaxKeepingNan()(largest, std::abs(value));
    });
    images.ForEachValue(volume, i, [&](double value, int64_t /*pixel*/) {
      sum += std::pow(std::abs(value) / largest, p);
    });
    images.y[i] = Narrow<T>(largest == 0 || std::isinf(largest)
                                ? largest
                                : largest * std::pow(sum, 1 / p));
  });
}

template Status MaxPool<Float16>(const KernelCall&, const Volume&, int64_t*,
                                 bool);
template Status MaxPool<BFloat16>(const KernelCall&, const Volume&, int64_t*,
                                  bool);
template Status MaxPool<float>(const KernelCall&, const Volume&, int64_t*,
                               bool);
template Status MaxPool<double>(const KernelCall&, const Volume&, int64_t*,
                                bool);
template Status MaxPool<int8_t>(const KernelCall&, const Volume&, int64_t*,
                                bool);
template Status MaxPool<uint8_t>(const KernelCall&, const Volume&, int64_t*,
                                 bool);
template Status AveragePool<Float16>(const KernelCall&, const Volume&, bool);
template Status AveragePool<BFloat16>(const KernelCall&, const Volume&, bool);
template Status AveragePool<float>(const KernelCall&, const Volume&, bool);
template Status AveragePool<double>(const KernelCall&, const Volume&, bool);
template Status NormPool<Float16>(const KernelCall&, const Volume&, double);
template Status NormPool<BFloat16>(const KernelCall&, const Volume&, double);
template Status NormPool<float>(const KernelCall&, const Volume&, double);
template Status NormPool<double>(const KernelCall&, const Volume&, double);

}  // namespace tenon::cuda
