// The size of the blocks that a convolution works in, when it has to store a
// value for every tap of every pixel.

#ifndef TENON_OPS_CPU_CONV_COLUMN_BLOCKS_H_
#define TENON_OPS_CPU_CONV_COLUMN_BLOCKS_H_

#include <algorithm>
#include <cstdint>

namespace tenon::cpu {

// Few enough pixels to stay in the cache, and enough to pay for reading the
// weights. It does not depend on the number of threads.
inline int64_t BlockPixels(int64_t pixels, int64_t elements_per_pixel) {
  constexpr int64_t kCachedElements = 256 * 1024;
  constexpr int64_t kLeastPixels = 96;
  return std::min(pixels, std::max(kCachedElements / (elements_per_pixel + 1),
                                   kLeastPixels));
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_COLUMN_BLOCKS_H_
