#include "ops/cpu/copy/take.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <ranges>
#include <type_traits>

#include "ops/cpu/copy/dense_copy.h"
#include "ops/cpu/elementwise/element_size.h"

namespace tenon::cpu {

void Take(const std::byte* source, AxisSplit split, size_t element_size,
          std::span<const int64_t> positions, std::byte* target,
          ThreadPool& pool) {
  const int64_t count = std::ssize(positions);
  const size_t slice_bytes = split.inner * element_size;
  if (count == 0 || slice_bytes == 0) return;
  // PyTorch's `unfold` takes all of an axis that its window does not move on.
  if (std::ranges::equal(positions, std::views::iota(int64_t{0}, split.extent)))
    return DenseCopy(source, target, split.outer * count * slice_bytes, pool);

  const auto copy_slices = [=](auto bytes, int64_t begin, int64_t end) {
    const std::byte* block = source + begin / count * split.extent * bytes;
    std::byte* next = target + begin * bytes;
    for (int64_t first = begin % count; begin < end; first = 0) {
      const int64_t length = std::min(count - first, end - begin);
      for (const int64_t position : positions.subspan(first, length)) {
        if constexpr (std::is_integral_v<decltype(bytes)>) {
          CopyBytes(next, block + position * bytes, bytes);
        } else {
          std::memcpy(next, block + position * bytes, bytes);
        }
        next += bytes;
      }
      begin += length;
      block += split.extent * bytes;
    }
  };
  const bool is_one_move =
      slice_bytes <= kMaxElementSize && std::has_single_bit(slice_bytes);
  pool.ForEachRange(split.outer * count, GrainFor(split.inner),
                    [&](int64_t begin, int64_t end) {
                      if (!is_one_move) {
                        return copy_slices(slice_bytes, begin, end);
                      }
                      WithElementSize(slice_bytes, [&](auto bytes) {
                        copy_slices(bytes, begin, end);
                      });
                    });
}

}  // namespace tenon::cpu
