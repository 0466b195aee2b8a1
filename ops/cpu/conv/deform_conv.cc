#include "ops/cpu/conv/deform_conv.h"

#include <algorithm>

#include "ops/cpu/conv/column_blocks.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

Sampler SamplerOf(const Window& window) {
  Shape extents;
  for (const WindowAxis& axis : window.axes) extents.push_back(axis.input);
  return {extents, {Filter::Kind::kLinear}, Border::kZeros};
}

// Walks the places of one window's taps, in the kernel's order.
class TapCursor {
 public:
  TapCursor(const Window& window, int64_t pixel)
      : window_(window), start_(window.axes.size()), tap_(window.axes.size()) {
    for (size_t i = start_.size(); i-- > 0;) {
      const WindowAxis& axis = window.axes[i];
      start_[i] = pixel % axis.output * axis.stride - axis.pad_begin;
      pixel /= axis.output;
    }
    image_ = pixel;
  }

  int64_t image() const { return image_; }
  double position(size_t axis) const {
    return start_[axis] + tap_[axis] * window_.axes[axis].dilation;
  }

  // After the last tap comes the first.
  void Advance() {
    for (size_t i = tap_.size(); i-- > 0;) {
      if (++tap_[i] < window_.axes[i].kernel) return;
      tap_[i] = 0;
    }
  }

 private:
  const Window& window_;
  Shape start_;
  Shape tap_;
  int64_t image_;
};

}  // namespace

template <typename T>
DeformConvPlan<T>::DeformConvPlan(const Window& window,
                                  const FilterShape& shape,
                                  int64_t offset_groups, int threads)
    : window_(window),
      shape_(shape),
      offset_groups_(offset_groups),
      threads_(threads),
      sampler_(SamplerOf(window)),
      pixel_samples_(shape.taps * shape.groups * shape.channels),
      block_pixels_(
          BlockPixels(window.images * window.output_pixels(), pixel_samples_)),
      samples_bytes_(
          RoundUp(block_pixels_ * pixel_samples_ * sizeof(T), kAlignment)),
      thread_bytes_(
          RoundUp(sampler_.most_pixels() * sizeof(WeightedPixel), kAlignment)),
      work_bytes_(std::max(ConvolutionOf(block_pixels_).scratch_bytes(),
                           threads * thread_bytes_)) {}

// The samples are one long line, on which the windows lie end to end.
template <typename T>
ConvPlan<T> DeformConvPlan<T>::ConvolutionOf(int64_t pixels) const {
  return ConvPlan<T>({.axes = {{.input = pixels * shape_.taps,
                                .output = pixels,
                                .kernel = shape_.taps,
                                .stride = shape_.taps}}},
                     shape_, threads_);
}

template <typename T>
void DeformConvPlan<T>::Run(const ConvOperands<T>& operands,
                            const Deformation<T>& deformation,
                            std::byte* scratch, ThreadPool& pool) const {
  T* const samples = reinterpret_cast<T*>(scratch);
  std::byte* const work = scratch + samples_bytes_;
  const int64_t total = window_.images * window_.output_pixels();
  const int64_t grain = GrainFor(pixel_samples_);
  for (int64_t begin = 0; begin < total; begin += block_pixels_) {
    const int64_t pixels = std::min(block_pixels_, total - begin);
    pool.ForEach(CeilDiv(pixels, grain), [&](int64_t task, int thread) {
      const int64_t end = std::min(pixels, (task + 1) * grain);
      for (int64_t i = task * grain; i < end; ++i) {
        Sample(operands.input, deformation, begin + i,
               samples + i * pixel_samples_,
               reinterpret_cast<WeightedPixel*>(work + thread * thread_bytes_));
      }
    });
    ConvolutionOf(pixels).Run(
        {.input = samples,
         .packed_filters = operands.packed_filters,
         .output = operands.output + begin * shape_.groups * shape_.filters,
         .epilogue = operands.epilogue.From(begin, 0)},
        work, pool);
  }
}

// Writes the [taps, channels] that one output pixel sees.
template <typename T>
void DeformConvPlan<T>::Sample(const T* input,
                               const Deformation<T>& deformation, int64_t pixel,
                               T* samples, WeightedPixel* storage) const {
  const size_t axes = window_.axes.size();
  const int64_t channels = shape_.groups * shape_.channels;
  const int64_t share = channels / offset_groups_;
  TapCursor cursor(window_, pixel);
  const T* image = input + cursor.image() * window_.input_pixels() * channels;
  SmallVector<double> position(axes);
  std::fill_n(samples, pixel_samples_, T());
  for (int64_t tap = 0; tap < shape_.taps; ++tap, cursor.Advance()) {
    for (int64_t group = 0; group < offset_groups_; ++group) {
      const int64_t move = (pixel * offset_groups_ + group) * shape_.taps + tap;
      for (size_t axis = 0; axis < axes; ++axis) {
        position[axis] =
            cursor.position(axis) + deformation.offsets[move * axes + axis];
      }
      const T mask = deformation.mask != nullptr ? deformation.mask[move] : 1;
      T* __restrict sums = samples + tap * channels + group * share;
      for (const WeightedPixel& near :
           sampler_.Find(position.data(), storage)) {
        const T* values = image + near.pixel * channels + group * share;
        const T weight = near.weight * mask;
        for (int64_t c = 0; c < share; ++c) sums[c] += weight * values[c];
      }
    }
  }
}

template class DeformConvPlan<float>;
template class DeformConvPlan<double>;

}  // namespace tenon::cpu
