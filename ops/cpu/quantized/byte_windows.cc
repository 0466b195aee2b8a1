#include "ops/cpu/quantized/byte_windows.h"

#include <algorithm>

#include "ops/cpu/conv/window.h"
#include "ops/cpu/features.h"
#include "ops/cpu/quantized/byte_maps.h"
#include "runtime/device.h"

namespace tenon::cpu {

ByteWindows::ByteWindows(const Window& window, int64_t channels,
                         const Needs& needs)
    : window_(window), channels_(channels), overread_(needs.overread) {
  // In pixels, and in float64, since padding may make an image of any size.
  double image = 1, reach = 1;
  int64_t taps = 1;
  padded_.resize(window.axes.size());
  for (size_t i = window.axes.size(); i-- > 0;) {
    const WindowAxis& axis = window.axes[i];
    padded_[i] = std::max(axis.pad_begin + axis.input,
                          (axis.output - 1) * axis.stride + axis.span());
    has_padding_ |= padded_[i] != axis.input;
    reach += static_cast<double>(axis.span() - 1) * image;
    image *= static_cast<double>(padded_[i]);
    taps *= axis.kernel;
  }
  const int64_t pixels = std::max<int64_t>(window.output_pixels(), 1);
  const int64_t windows =
      std::clamp<int64_t>(window.images * pixels, 1, needs.windows);
  const double band = reach + image / pixels * windows;
  is_band_ = band <= static_cast<double>(windows) * taps + 1 &&
             band * channels < INT32_MAX &&
             (window.axes.back().dilation == 1 || !needs.dense_lines);
  if (is_band_) {
    window_bytes_ = static_cast<int64_t>(reach) * channels;
    // The estimate is a mean, and some blocks cross more borders than others.
    capacity_ = 2 * static_cast<int64_t>(band) * channels;
  } else {
    constexpr int64_t kLeastWindows = 12;
    window_bytes_ = taps * channels;
    const int64_t fit = CacheBytes() / 2 / (window_bytes_ + 1);
    capacity_ = window_bytes_ *
                std::min(windows, std::max<int64_t>(fit / kLeastWindows, 1) *
                                      kLeastWindows);
  }
}

uint64_t ByteWindows::scratch_bytes() const {
  return RoundUp(capacity_, kAlignment) + kAlignment +
         (is_band_ ? 0 : WindowSpanScratchBytes(window_, 1));
}

uint32_t ByteWindows::TapOffset(int64_t tap) const {
  if (!is_band_) return tap * channels_;
  int64_t offset = 0, stride = channels_;
  for (size_t i = window_.axes.size(); i-- > 0;) {
    const WindowAxis& axis = window_.axes[i];
    offset += tap % axis.kernel * axis.dilation * stride;
    tap /= axis.kernel;
    stride *= padded_[i];
  }
  return offset;
}

int64_t ByteWindows::Read(ByteArray input, int32_t zero_point, int64_t first,
                          std::span<const uint8_t*> starts,
                          std::byte* scratch) const {
  const uint8_t padding = zero_point + input.flip();
  return is_band_ ? ReadBand(input, padding, first, starts,
                             reinterpret_cast<uint8_t*>(scratch))
                  : CopyEach(input, padding, first, starts, scratch);
}

int64_t ByteWindows::StartOf(int64_t output) const {
  int64_t offset = 0, stride = channels_;
  for (size_t i = window_.axes.size(); i-- > 0;) {
    const WindowAxis& axis = window_.axes[i];
    offset += output % axis.output * axis.stride * stride;
    output /= axis.output;
    stride *= padded_[i];
  }
  return offset + output * stride;
}

int64_t ByteWindows::ReadBand(ByteArray input, uint8_t padding, int64_t first,
                              std::span<const uint8_t*> starts,
                              uint8_t* band) const {
  const int64_t begin = StartOf(first);
  const auto end_after = [&](int64_t count) {
    return StartOf(first + count - 1) + window_bytes_;
  };
  int64_t count = std::ssize(starts), end = end_after(count);
  const WindowAxis& line = window_.axes.back();
  const uint8_t* origin = band;
  if (!has_padding_ && !input.is_signed &&
      end + overread_ <= window_.images * window_.input_pixels() * channels_) {
    origin = input.data + begin;
  } else {
    while (end - begin > capacity_) {
      // Drops the last line's windows, or half of the only line's.
      const int64_t in_last_line = (first + count - 1) % line.output + 1;
      count = count > in_last_line ? count - in_last_line : count / 2;
      end = end_after(count);
    }
    CopyBand(input, padding, begin, end, band);
  }
  const int64_t step = line.stride * channels_;
  // Pointwise windows follow each other across the ends of lines too.
  const bool is_one_line = line.stride == 1 && end - begin == count * channels_;
  for (int64_t i = 0; i < count;) {
    const uint8_t* const start = origin + (StartOf(first + i) - begin);
    const int64_t in_line =
        is_one_line
            ? count
            : std::min(count - i, line.output - (first + i) % line.output);
    for (int64_t j = 0; j < in_line; ++j) starts[i++] = start + j * step;
  }
  return count;
}

void ByteWindows::CopyBand(ByteArray input, uint8_t padding, int64_t begin,
                           int64_t end, uint8_t* band) const {
  if (!has_padding_) return CopyUnsigned(input.From(begin), end - begin, band);
  const WindowAxis& last = window_.axes.back();
  const int64_t line_bytes = padded_.back() * channels_;
  for (int64_t done = begin; done < end;) {
    // The line's place among those of the input, if it is one of them.
    int64_t line = done / line_bytes, source = 0, stride = 1;
    const int64_t line_start = line * line_bytes;
    bool is_inside = true;
    for (size_t i = window_.axes.size() - 1; i-- > 0;) {
      const WindowAxis& axis = window_.axes[i];
      const int64_t position = line % padded_[i] - axis.pad_begin;
      is_inside &= position >= 0 && position < axis.input;
      source += position * stride;
      stride *= axis.input;
      line /= padded_[i];
    }
    source += line * stride;

    const int64_t stop = std::min(end, line_start + line_bytes);
    const int64_t data_start = line_start + last.pad_begin * channels_;
    const int64_t from = is_inside ? std::clamp(data_start, done, stop) : stop;
    const int64_t to =
        std::clamp(data_start + last.input * channels_, from, stop);
    std::fill_n(band + (done - begin), from - done, padding);
    if (from < to) {
      CopyUnsigned(
          input.From(source * last.input * channels_ + from - data_start),
          to - from, band + (from - begin));
    }
    std::fill_n(band + (to - begin), stop - to, padding);
    done = stop;
  }
}

int64_t ByteWindows::CopyEach(ByteArray input, uint8_t padding, int64_t first,
                              std::span<const uint8_t*> starts,
                              std::byte* scratch) const {
  auto* const copies = reinterpret_cast<uint8_t*>(scratch);
  auto* const taps = reinterpret_cast<Tap*>(
      scratch + RoundUp(capacity_, kAlignment) + kAlignment);
  int64_t count = std::ssize(starts);
  if (window_bytes_ > 0) count = std::min(count, capacity_ / window_bytes_);
  for (int64_t i = 0; i < count; ++i) starts[i] = copies + i * window_bytes_;
  const auto copy = [&](const WindowSpan& span) {
    uint8_t* target = copies + (span.output - first) * window_bytes_;
    if (std::ssize(span.taps) * channels_ < window_bytes_)
      std::fill_n(target, span.count * window_bytes_, padding);
    const int64_t joined =
        window_.axes.back().dilation == 1 ? span.line_taps : 1;
    for (int64_t i = 0; i < span.count; ++i, target += window_bytes_) {
      for (size_t t = 0; t < span.taps.size(); t += joined) {
        const Tap& tap = span.taps[t];
        CopyUnsigned(input.From((tap.pixel + i * span.step) * channels_),
                     joined * channels_, target + tap.index * channels_);
      }
    }
  };
  ForEachWindowSpan(window_, first, first + count, taps, copy);
  return count;
}

}  // namespace tenon::cpu
