// Lays out the windows of channel-last images of bytes so that all their taps
// lie at the same offsets, with no borders to test for.
//
// Usually that is a band of the images, copied with its padding, or the images
// themselves if they need none. Where a band would be larger than its windows,
// as with a large stride or dilation, those are copied one by one (im2col).

#ifndef TENON_OPS_CPU_QUANTIZED_BYTE_WINDOWS_H_
#define TENON_OPS_CPU_QUANTIZED_BYTE_WINDOWS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/quantized/byte_array.h"
#include "ops/shared/window.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

class ByteWindows {
 public:
  struct Needs {
    // The most windows that are read at once.
    int64_t windows;
    // How many bytes after a window may be read, at most kAlignment.
    int64_t overread;
    // Whether the taps of a line must be neighbours.
    bool dense_lines;
  };

  ByteWindows(const Window& window, int64_t channels, const Needs& needs);

  uint64_t scratch_bytes() const;

  bool is_band() const { return is_band_; }
  bool has_dense_lines() const {
    return !is_band_ || window_.axes.back().dilation == 1;
  }

  // In bytes from a window's start. Taps are in row-major order.
  uint32_t TapOffset(int64_t tap) const;

  // Finds where the windows from `first` on start, with their bytes unsigned.
  // Returns for how many of `starts` it did. In a band, those include the rest
  // of the first one's line, if its stride is 1.
  int64_t Read(ByteArray input, int32_t zero_point, int64_t first,
               std::span<const uint8_t*> starts, std::byte* scratch) const;

 private:
  // In bytes, within the padded images.
  int64_t StartOf(int64_t output) const;

  int64_t ReadBand(ByteArray input, uint8_t padding, int64_t first,
                   std::span<const uint8_t*> starts, uint8_t* band) const;
  // The bytes [begin, end) of the padded images.
  void CopyBand(ByteArray input, uint8_t padding, int64_t begin, int64_t end,
                uint8_t* band) const;
  int64_t CopyEach(ByteArray input, uint8_t padding, int64_t first,
                   std::span<const uint8_t*> starts, std::byte* scratch) const;

  const Window& window_;
  int64_t channels_;
  int64_t overread_;
  Shape padded_;  // The extents of an image.
  bool has_padding_ = false;
  bool is_band_;
  // From a window's first byte to after its last.
  int64_t window_bytes_;
  int64_t capacity_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BYTE_WINDOWS_H_
