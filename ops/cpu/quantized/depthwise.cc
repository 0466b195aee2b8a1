#include "ops/cpu/quantized/depthwise.h"

#include <algorithm>
#include <span>

#include "ops/cpu/quantized/depthwise_sums.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kMostJoined = 8;
constexpr int64_t kBlockWindows = 64 * kMostJoined;

int64_t PixelsToJoin(const Window& window, int64_t channels) {
  // Each vector of filters is prepared for a block, and must serve many pixels.
  constexpr int64_t kLeastPixels = 64;
  const WindowAxis& line = window.axes.back();
  const int64_t lanes = DepthwiseLanes();
  const auto cost = [&](int64_t joined) {
    return CeilDiv(joined * channels, lanes) * (kMostJoined / joined);
  };
  int64_t best = 1;
  for (int64_t joined = 2; joined <= kMostJoined; joined *= 2) {
    if (line.stride == 1 && line.output % joined == 0 &&
        window.output_pixels() >= kLeastPixels * joined &&
        cost(joined) < cost(best) * 0.9)
      best = joined;
  }
  return best;
}

}  // namespace

IntegerDepthwise::IntegerDepthwise(const Window& window, int64_t channels,
                                   int64_t taps)
    : window_(window),
      channels_(channels),
      taps_(taps),
      windows_(window, channels,
               {.windows = kBlockWindows, .overread = kSumColumns}),
      joined_(windows_.is_band() ? PixelsToJoin(window, channels) : 1) {}

// The taps' offsets, and then room for RepeatChannels.
uint64_t IntegerDepthwise::SharedBytes() const {
  const int64_t repeated = joined_ > 1 ? joined_ * channels_ : 0;
  return RoundUp(
      taps_ * sizeof(uint32_t) + repeated * (4 * sizeof(float) + taps_),
      kAlignment);
}

uint64_t IntegerDepthwise::ThreadBytes() const {
  return DepthwiseScratchBytes(taps_) + windows_.scratch_bytes();
}

uint64_t IntegerDepthwise::ScratchBytes(int threads) const {
  return SharedBytes() + threads * ThreadBytes();
}

void IntegerDepthwise::RepeatChannels(PackedWeights& filters,
                                      IntegerOutput& output,
                                      std::byte* scratch) const {
  const auto repeat = [&]<typename T>(const T*& values, int64_t rows = 1) {
    if (values == nullptr) return;
    T* const copy = reinterpret_cast<T*>(scratch);
    for (int64_t i = 0; i < rows * joined_; ++i) {
      std::copy_n(values + i / joined_ * channels_, channels_,
                  copy + i * channels_);
    }
    values = copy;
    scratch += rows * joined_ * channels_ * sizeof(T);
  };
  repeat(output.bias);
  repeat(output.column_scales);
  if (output.epilogue) {
    repeat(output.epilogue->bias);
    output.epilogue->residual_stride *= joined_;
  }
  output.stride *= joined_;
  repeat(filters.zero_points);
  repeat(filters.data, taps_);
}

void IntegerDepthwise::Run(ByteArray input, int32_t zero_point,
                           PackedWeights filters, IntegerOutput output,
                           std::byte* scratch, ThreadPool& pool) const {
  const int64_t pixels = window_.images * window_.output_pixels();
  if (pixels == 0) return;
  const std::span taps(reinterpret_cast<uint32_t*>(scratch), taps_);
  for (int64_t tap = 0; tap < taps_; ++tap) taps[tap] = windows_.TapOffset(tap);
  if (joined_ > 1) RepeatChannels(filters, output, scratch + taps.size_bytes());

  // A task is at least a few microseconds of work.
  constexpr int64_t kTaskProducts = 256 * 1024;
  const int64_t tasks = std::clamp<int64_t>(
      pixels / (kTaskProducts / (channels_ * taps_ + 1) + 1), 1,
      std::max(RoundUp(pixels / kBlockWindows, pool.threads()),
               int64_t{pool.threads()}));
  pool.ForEach(tasks, [&](int64_t task, int thread) {
    std::byte* const own = scratch + SharedBytes() + thread * ThreadBytes();
    const auto boundary = [&](int64_t i) {
      return pixels / joined_ * i / tasks * joined_;
    };
    const uint8_t* starts[kBlockWindows];
    for (int64_t first = boundary(task), end = boundary(task + 1);
         first < end;) {
      const int64_t share = RoundUp(
          CeilDiv(end - first, CeilDiv(end - first, kBlockWindows)), joined_);
      const int64_t rows =
          windows_.Read(input, zero_point, first, std::span(starts, share),
                        own + DepthwiseScratchBytes(taps_)) /
          joined_;
      for (int64_t i = 0; i < rows; ++i) starts[i] = starts[i * joined_];
      ConvolveDepthwise({std::span(starts, rows), taps, joined_ * channels_,
                         zero_point + input.flip(), filters},
                        output.From(first / joined_, 0), own);
      first += rows * joined_;
    }
  });
}

}  // namespace tenon::cpu
