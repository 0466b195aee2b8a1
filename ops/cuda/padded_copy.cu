#include <algorithm>

#include "ops/cuda/copies.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

namespace tenon::cuda {
namespace {

struct PaddedAxis {
  // The input's position for one of the output's, or -1 for the constant.
  __device__ int64_t Source(int64_t position, PadMode mode) const {
    position -= before;
    if (position >= 0 && position < kept) return cut + position;
    if (mode == PadMode::kConstant) return -1;
    if (mode == PadMode::kEdge || kept == 1)
      return cut + (position < 0 ? 0 : kept - 1);
    const int64_t period = mode == PadMode::kWrap ? kept : 2 * (kept - 1);
    const int64_t phase = (position % period + period) % period;
    return cut + (phase < kept ? phase : period - phase);
  }

  bool is_plain() const { return kept == output && kept == input; }

  int64_t input;
  int64_t output;
  // The `kept` elements after the first `cut` land after a margin of `before`.
  int64_t cut;
  int64_t kept;
  int64_t before;
};

struct Padding {
  static constexpr int kMaxAxes = 16;

  PaddedAxis axes[kMaxAxes];
  int rank;
  PadMode mode;
};

template <typename W>
Status PadWords(const Padding& padding, int64_t count, const W* input,
                const W* value, W* output, Stream& stream) {
  return ForEach(stream, count, [=] __device__(int64_t i) {
    int64_t rest = i, source = 0, stride = 1;
    for (int level = padding.rank - 1; level >= 0; --level) {
      const PaddedAxis& axis = padding.axes[level];
      const int64_t position = axis.Source(rest % axis.output, padding.mode);
      if (position < 0) {
        output[i] = value != nullptr ? *value : W{};
        return;
      }
      source += position * stride;
      stride *= axis.input;
      rest /= axis.output;
    }
    output[i] = input[source];
  });
}

}  // namespace

Status PaddedCopy::Run(const void* input, const void* value, void* output,
                       Stream& stream) const {
  Padding padding = {};
  padding.mode = mode_;
  for (size_t i = 0; i < input_.size(); ++i) {
    const int64_t cut = -std::clamp<int64_t>(origin_[i], -input_[i], 0),
                  before = std::clamp<int64_t>(origin_[i], 0, output_[i]);
    PaddedAxis axis = {input_[i], output_[i], cut,
                       std::min(input_[i] - cut, output_[i] - before), before};
    if (axis.is_plain() && padding.rank > 0 &&
        padding.axes[padding.rank - 1].is_plain())
      axis.input = axis.output = axis.kept *= padding.axes[--padding.rank].kept;
    if (padding.rank == Padding::kMaxAxes)
      return Unsupported("the GPU pads at most ", Padding::kMaxAxes, " axes");
    padding.axes[padding.rank++] = axis;
  }
  return WithWord(element_size_, [&](auto word) {
    using W = decltype(word);
    return PadWords(padding, Product(output_), static_cast<const W*>(input),
                    static_cast<const W*>(value), static_cast<W*>(output),
                    stream);
  });
}

}  // namespace tenon::cuda
