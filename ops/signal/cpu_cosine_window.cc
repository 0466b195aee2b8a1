#include "ops/signal/cpu_cosine_window.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "ops/cpu/convert/convert.h"

namespace tenon::ops {

void CosineWindow::Fill(bool periodic, Tensor& output, ThreadPool& pool) const {
  constexpr int64_t kCostOfAnElement = 64, kChunk = 256;
  const int64_t steps = output.size() - (periodic ? 0 : 1);
  const size_t size = SizeOf(output.type());
  std::byte* const window = output.mutable_raw();
  const auto fill = [&](int64_t begin, int64_t end) {
    for (double values[kChunk]; begin < end; begin += kChunk) {
      const int64_t count = std::min(kChunk, end - begin);
      for (int64_t i = 0; i < count; ++i) {
        const double cosine = std::cos(
            2 * std::numbers::pi * (static_cast<double>(begin + i) / steps));
        // In this order the peak is exactly 1, which an integer type needs.
        values[i] =
            constant + (second * (2 * cosine * cosine - 1) - first * cosine);
      }
      cpu::Convert(ElementType::kFloat64, values, output.type(),
                   window + begin * size, count);
    }
  };
  const int64_t rising = std::min(steps / 2 + 1, output.size());
  pool.ForEachRange(rising, GrainFor(kCostOfAnElement), fill);
  for (int64_t i = rising; i < output.size(); ++i)
    std::memcpy(window + i * size, window + (steps - i) * size, size);
}

}  // namespace tenon::ops
