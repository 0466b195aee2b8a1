#include "ops/cpu/conv/bottleneck.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// Half of the smallest second-level caches, which also hold the weights.
constexpr int64_t kBandBytes = 256 << 10;
// A product of fewer rows spends too long on reading its weights.
constexpr int64_t kFewestPixels = 96;

Window Pointwise(int64_t pixels) {
  return {.axes = {{.input = pixels, .output = pixels}}};
}

void Convolve(const BottleneckLayer& layer, const Window& window,
              const float* input, float* output, int64_t first_pixel,
              std::byte* scratch, ThreadPool& pool) {
  ConvPlan<float>(window, layer.shape, pool.threads())
      .Run({input, layer.packed_filters, output,
            layer.epilogue.From(first_pixel, 0)},
           scratch, pool);
}

}  // namespace

BottleneckPlan::BottleneckPlan(const Window& window, const Bottleneck& layers,
                               int threads)
    : window_(window), threads_(threads) {
  const WindowAxis &down = window.axes[0], &across = window.axes[1];
  const int64_t pixel_bytes = layers.depthwise.shape.groups * sizeof(float);
  const int64_t read_line =
      layers.before.packed_filters != nullptr ? across.input * pixel_bytes : 0;
  const int64_t written_line =
      layers.after.packed_filters != nullptr ? across.output * pixel_bytes : 0;
  // Neighbouring tasks both compute the lines that they share, which must be
  // few.
  const int64_t shared = std::max<int64_t>(down.span() - down.stride, 0);
  parts_ = threads / std::gcd<int64_t>(threads, window.images);
  if (parts_ > 1 && down.input < 5 * shared * parts_) parts_ = 0;
  const int64_t fitting =
      (kBandBytes - std::min(shared, down.input) * read_line) /
      (std::min(down.stride, down.input) * read_line + written_line + 1);
  band_lines_ =
      parts_ == 0
          ? down.output
          : std::min(std::max(fitting, CeilDiv(kFewestPixels, across.output)),
                     down.output);

  const int64_t read_lines =
      std::min((band_lines_ - 1) * down.stride + down.span(), down.input);
  read_bytes_ = RoundUp(read_lines * read_line, kAlignment);
  written_bytes_ = RoundUp(band_lines_ * written_line, kAlignment);
  const int sharers = parts_ == 0 ? threads : 1;
  const Window pixels =
      Pointwise(std::max(window.input_pixels(), window.output_pixels()));
  task_bytes_ =
      read_bytes_ + written_bytes_ +
      std::max({ConvPlan<float>(pixels, layers.before.shape, sharers)
                    .scratch_bytes(),
                ConvPlan<float>(window, layers.depthwise.shape, sharers)
                    .scratch_bytes(),
                ConvPlan<float>(pixels, layers.after.shape, sharers)
                    .scratch_bytes()});
}

BottleneckPlan::Lines BottleneckPlan::Sources(Lines outputs) const {
  const WindowAxis& down = window_.axes[0];
  const auto on_input = [&](int64_t line) {
    return std::clamp<int64_t>(line - down.pad_begin, 0, down.input);
  };
  return {on_input(outputs.begin * down.stride),
          on_input((outputs.end - 1) * down.stride + down.span())};
}

void BottleneckPlan::RunLines(const Bottleneck& layers, int64_t image,
                              Lines lines, const float* input, float* output,
                              std::byte* scratch, ThreadPool& pool) const {
  const auto& [before, depthwise, after] = layers;
  const WindowAxis &down = window_.axes[0], &across = window_.axes[1];
  const int64_t channels = depthwise.shape.groups,
                line_elements = across.input * channels;
  auto* const read = reinterpret_cast<float*>(scratch);
  auto* const written = reinterpret_cast<float*>(scratch + read_bytes_);
  scratch += read_bytes_ + written_bytes_;

  Window band = {.axes = window_.axes};
  Lines held = {0, 0};
  for (int64_t first = lines.begin; first < lines.end; first += band_lines_) {
    const int64_t count = std::min(band_lines_, lines.end - first);
    const Lines needed = Sources({first, first + count});
    const float* source = read;
    if (before.packed_filters == nullptr) {
      source = input + (image * down.input + needed.begin) * line_elements;
    } else {
      const int64_t kept = std::max<int64_t>(held.end - needed.begin, 0),
                    fresh = needed.begin + kept;
      if (kept > 0)
        std::memmove(read, read + (needed.begin - held.begin) * line_elements,
                     kept * line_elements * sizeof(float));
      if (fresh < needed.end && across.input > 0) {
        Convolve(before, Pointwise((needed.end - fresh) * across.input),
                 input + (image * down.input + fresh) * across.input *
                             before.shape.channels,
                 read + kept * line_elements, 0, scratch, pool);
      }
      held = needed;
    }

    band.axes[0].input = needed.end - needed.begin;
    band.axes[0].output = count;
    band.axes[0].pad_begin =
        down.pad_begin + needed.begin - first * down.stride;
    const int64_t pixel = (image * down.output + first) * across.output;
    const bool is_last = after.packed_filters == nullptr;
    Convolve(depthwise, band, source,
             is_last ? output + pixel * channels : written, 0, scratch, pool);
    if (!is_last)
      Convolve(after, Pointwise(count * across.output), written,
               output + pixel * after.shape.filters, pixel, scratch, pool);
  }
}

void BottleneckPlan::Run(const Bottleneck& layers, const float* input,
                         float* output, std::byte* scratch,
                         ThreadPool& pool) const {
  const int64_t lines = window_.axes[0].output;
  if (parts_ == 0) {
    for (int64_t image = 0; image < window_.images; ++image)
      RunLines(layers, image, {0, lines}, input, output, scratch, pool);
    return;
  }
  pool.ForEach(window_.images * parts_, [&](int64_t task, int thread) {
    const int64_t part = task % parts_;
    RunLines(layers, task / parts_,
             {lines * part / parts_, lines * (part + 1) / parts_}, input,
             output, scratch + thread * task_bytes_, *alone_);
  });
}

}  // namespace tenon::cpu
