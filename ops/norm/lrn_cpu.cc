#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/norm/lrn_op.h"

namespace tenon::ops {

template <typename T>
struct LRNCpu {
  // Each window is summed afresh. A running sum would never recover from a huge
  // value that has left it.
  static void SumSquares(const T* window, int64_t channels, int64_t positions,
                         T* sums) {
    std::fill_n(sums, positions, T{0});
    for (int64_t channel = 0; channel < channels; ++channel) {
      const T* x = window + channel * positions;
      for (int64_t i = 0; i < positions; ++i) sums[i] += x[i] * x[i];
    }
  }

  // `y` holds the sums of squares on entry.
  static void Damp(const LRNOp& op, const T* x, int64_t positions, T* y) {
    const T weight = op.alpha / static_cast<T>(op.size);
    const T bias = op.bias;
    const T beta = op.beta;
    if (beta == 0.75) {
      // Nearly every model has this exponent, and roots vectorise.
      for (int64_t i = 0; i < positions; ++i) {
        const T root = std::sqrt(bias + weight * y[i]);
        y[i] = x[i] / (root * std::sqrt(root));
      }
      return;
    }
    for (int64_t i = 0; i < positions; ++i) {
      y[i] = x[i] / std::pow(bias + weight * y[i], beta);
    }
  }

  Status Run(const Call<LRNOp>& call) const {
    const auto [items, channels, positions] = SplitAt(call.in.x.shape(), 1);
    const int64_t size = call.op.size;
    const auto damp_planes = [&](int64_t begin, int64_t end) {
      for (int64_t plane = begin; plane < end; ++plane) {
        const int64_t channel = plane % channels;
        const int64_t below = std::min((size - 1) / 2, channel);
        const int64_t above = std::min(size / 2, channels - 1 - channel);
        const T* x = call.in.x.data<T>() + plane * positions;
        T* y = call.out.y.mutable_data<T>() + plane * positions;
        SumSquares(x - below * positions, below + 1 + above, positions, y);
        Damp(call.op, x, positions, y);
      }
    };
    call.pool.ForEachRange(items * channels,
                           GrainFor(std::min(size, channels) * positions),
                           damp_planes);
    return Ok();
  }
};

}  // namespace tenon::ops
