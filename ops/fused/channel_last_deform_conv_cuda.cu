#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/product.h"
#include "ops/cuda/sampler.h"
#include "ops/cuda/volume.h"
#include "ops/fused/channel_last_deform_conv_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// Samples the input where each tap has moved to, as [pixels, channels, taps].
// That is the order of the weights, so a GEMM for each group does the rest.
template <typename T>
struct ChannelLastDeformConvCuda {
  using DeformCall = Call<ChannelLastDeformConvOp>;

  struct Plan {
    cuda::Volume volume;
    cuda::Sampler sampler;
    int64_t pixels;  // Of the output, through the batch.
    cuda::MatrixProducts<T> products;
    ScratchArray<T> samples;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const DeformCall& call) const {
    const Shape &x = call.in.x.shape(), &w = call.in.w.shape();
    const Window window =
        WindowOf(SlidingWindow::Of(call.op), w.slice(2), x, call.out.y.shape());
    Plan plan;
    TENON_ASSIGN(plan.volume, cuda::Volume::Of(window));
    TENON_ASSIGN(plan.sampler,
                 cuda::Sampler::Of(x.slice(1, x.size() - 1),
                                   {Filter::Kind::kLinear}, Border::kZeros));
    plan.pixels = window.images * window.output_pixels();
    const int64_t groups = call.op.group, filters = w[0] / groups,
                  depth = Product(w.slice(1));
    const GemmShape shape = {plan.pixels,
                             filters,
                             depth,
                             {groups},
                             {groups * depth, false, {depth}},
                             MatrixLayout{depth, true, {filters * depth}},
                             {w[0], false, {filters}}};
    TENON_ASSIGN(plan.products,
                 cuda::MatrixProducts<T>::Create(shape, call.stream));
    ScratchLayout scratch;
    scratch.AddBytes(plan.products.scratch_bytes);
    TENON_ASSIGN(plan.samples, scratch.Add<T>({plan.pixels, groups, depth}));
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  // A thread takes one tap of a few channels that move together.
  static Status Sample(const DeformCall& call, const Plan& plan) {
    using cuda::kChannelsOfThread;
    const cuda::Volume volume = plan.volume;
    const cuda::Sampler sampler = plan.sampler;
    const int64_t channels = call.in.x.shape().back(),
                  groups = call.op.offset_group;
    const int64_t share = channels / groups,
                  runs = CeilDiv(share, kChannelsOfThread);
    const int64_t taps = volume.Count(&WindowAxis::kernel),
                  outputs = volume.Count(&WindowAxis::output),
                  image_size = Product(call.in.x.shape().slice(1));
    const T *const x = call.in.x.data<T>(), *const offsets =
                                                call.in.offset.data<T>();
    const T* const mask = DataOrNull<T>(call.in.mask);
    T* const samples = plan.samples.In(call.scratch);
    return cuda::ForEach(
        call.stream, plan.pixels * groups * runs * taps,
        [=] __device__(int64_t i) {
          const int64_t tap = i % taps,
                        first = i / taps % runs * kChannelsOfThread,
                        line = i / taps / runs;
          const int64_t move = line * taps + tap,
                        image = line / groups / outputs;
          int64_t pixel = line / groups, rest = tap;
          const auto position = [&](int axis) {
            const WindowAxis& along =
                volume.axes[volume.rank - sampler.axes + axis];
            const double place = pixel % along.output * along.stride -
                                 along.pad_begin +
                                 rest % along.kernel * along.dilation;
            pixel /= along.output;
            rest /= along.kernel;
            return place + offsets[move * sampler.axes + axis];
          };
          double sums[kChannelsOfThread] = {};
          sampler.Add<T>(
              position,
              {x + image * image_size + line % groups * share + first,
               share - first, channels, 1},
              sums);
#pragma unroll
          for (int c = 0; c < kChannelsOfThread; ++c) {
            if (first + c < share)
              samples[(line * share + first + c) * taps + tap] =
                  sums[c] * (mask != nullptr ? mask[move] : 1);
          }
        });
  }

  Status Run(const DeformCall& call, const Plan& plan) const {
    T* const y = call.out.y.mutable_data<T>();
    TENON_TRY(Sample(call, plan));
    TENON_TRY(plan.products.Run(plan.samples.In(call.scratch),
                                call.in.w.data<T>(), y, 1, {}, call.scratch,
                                call.stream));
    if (call.in.b == nullptr) return Ok();
    const T* const bias = call.in.b->data<T>();
    const int64_t filters = call.in.b->size();
    return cuda::ForEach(
        call.stream, call.out.y.size(),
        [=] __device__(int64_t i) { y[i] += bias[i % filters]; });
  }
};

}  // namespace tenon::ops
