#include "ops/signal/cpu_cosine_window.h"

#include <cmath>
#include <cstdint>
#include <numbers>

#include "ops/cpu/convert/convert.h"

namespace tenon::ops {

void CosineWindow::Fill(bool periodic, Tensor& output, ThreadPool& pool) const {
  constexpr int64_t kCostOfAnElement = 64;
  const double steps = output.size() - (periodic ? 0 : 1);
  const auto fill = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const double x = 2 * std::numbers::pi * (i / steps);
      // In this order the peak is exactly 1, which an integer type needs.
      const double value =
          constant + (second * std::cos(2 * x) - first * std::cos(x));
      cpu::Convert(ElementType::kFloat64, &value, output.type(),
                   output.mutable_raw() + i * SizeOf(output.type()), 1);
    }
  };
  pool.ForEachRange(output.size(), GrainFor(kCostOfAnElement), fill);
}

}  // namespace tenon::ops
