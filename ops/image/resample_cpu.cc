#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/resample/resize.h"
#include "ops/image/interpolated.h"
#include "ops/image/resample_op.h"
#include "ops/image/resampled_axes.h"

namespace tenon::ops {
namespace {

struct ResamplePlan {
  cpu::Resizing resizing;
  std::vector<Margin> margins;
  bool blends;
  uint64_t scratch_bytes = 0;
};

// Each element is seen as `parts` of them, along a last axis of their own.
Result<ResamplePlan> MakePlan(const Call<ResampleOp>& call, int64_t parts) {
  TENON_ASSIGN(auto resampled, ResampledAxes::Of(call));
  auto& [axes, margins] = resampled;
  const bool blends =
      !axes.empty() && call.op.mode != ResampleOp::Mode::kNearest;
  Shape shape = call.in.x.shape();
  shape.push_back(parts);
  return ResamplePlan{cpu::Resizing(shape, std::move(axes)), std::move(margins),
                      blends};
}

void FillMargins(const std::vector<Margin>& margins, const void* value,
                 Tensor& y) {
  const size_t size = SizeOf(y.type());
  for (const auto& [axis, begin, end] : margins) {
    const auto [outer, extent, inner] = SplitAt(y.shape(), axis);
    for (int64_t line = 0; line < outer; ++line) {
      std::byte* target = y.mutable_raw() + line * extent * inner * size;
      for (int64_t i = begin * inner; i < end * inner; ++i) {
        std::memcpy(target + i * size, value, size);
      }
    }
  }
}

}  // namespace

template <typename T>
class ResampleCpu {
 public:
  using Plan = ResamplePlan;

  Result<Plan> Reshape(const Call<ResampleOp>& call) const {
    TENON_ASSIGN(Plan plan, MakePlan(call, PartsOf<T>::kCount));
    if (!plan.blends) return plan;
    const int64_t between = plan.resizing.scratch_elements();
    plan.scratch_bytes =
        std::is_integral_v<T>
            ? (call.in.x.size() + call.out.y.size() + between) * sizeof(double)
            : between * sizeof(Part);
    return plan;
  }

  Status Run(const Call<ResampleOp>& call, const Plan& plan) const {
    const Tensor& x = call.in.x;
    Tensor& y = call.out.y;
    if (!plan.blends) {
      plan.resizing.Pick(x.raw(), y.mutable_raw(), sizeof(Part), call.pool);
    } else if constexpr (std::is_integral_v<T>) {
      BlendInDouble(call, plan.resizing);
    } else if constexpr (std::is_floating_point_v<Part>) {
      plan.resizing.Blend(reinterpret_cast<const Part*>(x.raw()),
                          reinterpret_cast<Part*>(y.mutable_raw()),
                          reinterpret_cast<Part*>(call.scratch), call.pool);
    }
    const T outside = ElementOf(call.op.extrapolation_value);
    FillMargins(plan.margins, &outside, y);
    return Ok();
  }

 private:
  using Part = PartsOf<T>::Part;

  static T ElementOf(double value) {
    if constexpr (std::is_integral_v<T>) {
      return Saturate<T>(std::rint(value));
    } else if constexpr (std::is_floating_point_v<Part>) {
      return T{static_cast<Part>(value)};
    } else {
      return T();
    }
  }

  static void BlendInDouble(const Call<ResampleOp>& call,
                            const cpu::Resizing& resizing) {
    double* const x = reinterpret_cast<double*>(call.scratch);
    double* const y = std::copy_n(call.in.x.data<T>(), call.in.x.size(), x);
    double* const end = y + call.out.y.size();
    resizing.Blend(x, y, end, call.pool);
    std::transform(y, end, call.out.y.mutable_data<T>(), ElementOf);
  }
};

}  // namespace tenon::ops
