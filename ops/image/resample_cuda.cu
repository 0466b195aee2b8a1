#include <vector>

#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/open_gpu.h"
#include "ops/image/resample_op.h"
#include "ops/image/resampled_axes.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Interpolates along one axis after another. What lies between the passes is
// Wide.
template <typename T>
struct ResampleCuda {
  using Number = cuda::Wide<T>;

  // A ResizeTable on the GPU. Without weights, it picks the first pixel.
  struct Pass {
    AxisSplit from;
    int64_t extent;
    Tensor firsts;
    Tensor bounds;
    Tensor weights;
    ScratchArray<Number> result;  // For all but the last.
  };

  struct Plan {
    std::vector<Pass> passes;
    std::vector<Margin> margins;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<ResampleOp>& call) const {
    TENON_ASSIGN(const ResampledAxes resampled, ResampledAxes::Of(call));
    Plan plan = {{}, resampled.margins};
    ScratchLayout scratch;
    Shape shape = call.in.x.shape();
    for (const auto& [axis, table] : resampled.axes) {
      Pass& pass =
          plan.passes.emplace_back(SplitAt(shape, axis), table.output());
      shape[axis] = table.output();
      TENON_ASSIGN(pass.firsts, cuda::Upload(Tensor::Borrow(ElementType::kInt64,
                                                            {table.output()},
                                                            table.firsts()),
                                             call.device));
      if (call.op.mode != ResampleOp::Mode::kNearest) {
        TENON_ASSIGN(pass.bounds,
                     cuda::Upload(table.all_bounds(), call.device));
        TENON_ASSIGN(pass.weights,
                     cuda::Upload(table.all_weights(), call.device));
      }
      if (plan.passes.size() == resampled.axes.size()) break;
      TENON_ASSIGN(pass.result, scratch.Add<Number>(shape));
    }
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  static Status Interpolate(const Pass& pass, cuda::AnyArray source,
                            cuda::AnyFloats target, Stream& stream) {
    const AxisSplit from = pass.from;
    const int64_t extent = pass.extent;
    const auto *const firsts =
                          reinterpret_cast<const int64_t*>(pass.firsts.raw()),
                      *const bounds =
                          reinterpret_cast<const int64_t*>(pass.bounds.raw());
    const auto* const weights =
        reinterpret_cast<const double*>(pass.weights.raw());
    return cuda::ForEach(
        stream, from.outer * extent * from.inner, [=] __device__(int64_t i) {
          const int64_t line = i / from.inner, pixel = line % extent;
          int64_t at = (line / extent * from.extent + firsts[pixel] - line) *
                           from.inner +
                       i;
          if (weights == nullptr)
            return target.Write(i, source.Read<Number>(at));
          double sum = 0;
          for (int64_t j = bounds[pixel]; j < bounds[pixel + 1];
               ++j, at += from.inner)
            sum += weights[j] * source.Read<Number>(at);
          target.Write(i, sum);
        });
  }

  static Status FillMargin(Margin margin, float value, Tensor& output,
                           Stream& stream) {
    const AxisSplit split = SplitAt(output.shape(), margin.axis);
    const int64_t run = (margin.end - margin.begin) * split.inner;
    T* const y = output.mutable_data<T>() + margin.begin * split.inner;
    return cuda::ForEach(stream, split.outer * run, [=] __device__(int64_t i) {
      y[i / run * split.extent * split.inner + i % run] =
          cuda::Narrow<T>(value);
    });
  }

  Status Run(const Call<ResampleOp>& call, const Plan& plan) const {
    Tensor& y = call.out.y;
    if (plan.passes.empty())
      return call.stream.Copy(y.mutable_raw(), call.device, call.in.x.raw(),
                              call.device, y.bytes());
    auto source = cuda::AnyArray::Of(&call.in.x);
    for (const Pass& pass : plan.passes) {
      const auto target = &pass == &plan.passes.back()
                              ? cuda::AnyFloats::Of(&y)
                              : cuda::AnyFloats{pass.result.In(call.scratch),
                                                kElementTypeOf<Number>};
      TENON_TRY(Interpolate(pass, source, target, call.stream));
      source = {target.data, target.type};
    }
    for (const Margin& margin : plan.margins)
      TENON_TRY(
          FillMargin(margin, call.op.extrapolation_value, y, call.stream));
    return Ok();
  }
};

}  // namespace tenon::ops
