#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/conv/conv.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/cpu_epilogue.h"
#include "ops/fused/cpu_window.h"

namespace tenon::ops {

template <typename T>
class ChannelLastConvCpu {
 public:
  // Weights that are not constant are packed into the end of the scratch space.
  struct Plan {
    cpu::ConvPlan<T> conv;
    size_t scratch_bytes;
  };

  Status Create(const Setup<ChannelLastConvOp>& setup) {
    const std::optional<Tensor>& w = setup.in.w.constant;
    // The relation will refuse any other weights before they are used.
    if (!w || w->shape()[0] % setup.op.group != 0) return Ok();
    TENON_ASSIGN(packed_, Filters::Pack(w->data<T>(), ShapeOf(*w, setup.op)));
    setup.MarkPacked(setup.in.w);
    return Ok();
  }

  Result<Plan> Reshape(const Call<ChannelLastConvOp>& call) const {
    const cpu::FilterShape filters = ShapeOf(call.in.w, call.op);
    const cpu::ConvPlan<T> conv(
        CpuWindow(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                  call.in.x.shape(), call.out.y.shape()),
        filters, call.pool.threads());
    return Plan{conv,
                conv.scratch_bytes() + (packed_ ? 0 : Filters::Bytes(filters))};
  }

  Status Run(const Call<ChannelLastConvOp>& call, const Plan& plan) const {
    plan.conv.Run(
        {.input = call.in.x.data<T>(),
         .packed_filters = packed_ ? packed_->data() : PackNow(call, plan),
         .output = call.out.y.mutable_data<T>(),
         .epilogue = CpuEpilogue<T>(call)},
        call.scratch, call.pool);
    return Ok();
  }

 private:
  using Filters = cpu::PackedFilters<T>;

  static cpu::FilterShape ShapeOf(const Tensor& w,
                                  const ChannelLastConvOp& op) {
    return {.groups = op.group,
            .filters = w.shape()[0] / op.group,
            .channels = w.shape()[1],
            .taps = Product(w.shape().slice(2))};
  }

  static const T* PackNow(const Call<ChannelLastConvOp>& call,
                          const Plan& plan) {
    T* packed = reinterpret_cast<T*>(call.scratch + plan.conv.scratch_bytes());
    Filters::PackInto(call.in.w.data<T>(), ShapeOf(call.in.w, call.op), packed);
    return packed;
  }

  std::optional<Filters> packed_;
};

}  // namespace tenon::ops
