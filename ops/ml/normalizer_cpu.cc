#include <algorithm>
#include <cmath>
#include <span>

#include "ops/core/kernel.h"
#include "ops/ml/normalizer_op.h"

namespace tenon::ops {

template <typename T>
struct NormalizerCpu {
  static double NormOf(NormalizerOp::Norm norm, std::span<const T> row) {
    using enum NormalizerOp::Norm;
    if (norm == kMax) return std::ranges::max(row);
    double sum = 0;
    for (const double x : row) sum += norm == kL1 ? std::abs(x) : x * x;
    return norm == kL1 ? sum : std::sqrt(sum);
  }

  Status Run(const Call<NormalizerOp>& call) const {
    const int64_t width = call.in.x.shape().back();
    const std::span<const T> input = call.in.x.values<T>();
    call.pool.ForEachRange(
        call.in.x.size() / width, GrainFor(width),
        [&](int64_t begin, int64_t end) {
          float* y = call.out.y.mutable_data<float>() + begin * width;
          for (int64_t i = begin; i < end; ++i) {
            const std::span<const T> row = input.subspan(i * width, width);
            const double norm = NormOf(call.op.norm, row);
            const double divisor = norm == 0 ? 1 : norm;
            for (const double x : row) *y++ = x / divisor;
          }
        });
    return Ok();
  }
};

}  // namespace tenon::ops
