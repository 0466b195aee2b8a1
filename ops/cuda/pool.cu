#include "ops/cuda/pool.h"

#include <cmath>

#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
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

}  // namespace

template <typename T>
Status MaxPool(const KernelCall& call, const Volume& volume, int64_t* indices,
               bool column_major) {
  const Images<T> images(call);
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
