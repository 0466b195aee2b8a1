#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/core/window/sliding_window.h"
#include "ops/core/window/transposed_window.h"
#include "ops/core/window/window_of.h"
#include "ops/cpu/conv/conv_transpose.h"
#include "ops/fused/channel_last_conv_transpose_op.h"

namespace tenon::ops {

template <typename T>
class ChannelLastConvTransposeCpu {
 public:
  using Operator = ChannelLastConvTransposeOp;

  // Weights that are not constant are packed into the start of the scratch.
  struct Plan {
    cpu::ConvTransposePlan<T> conv;
    uint64_t packed_bytes;
    uint64_t scratch_bytes;
  };

  Status Create(const Setup<Operator>& setup) {
    const Tensor* const w = PackableFilters(setup.in.w, setup.op.group);
    if (w == nullptr) return Ok();
    const cpu::FilterShape filters = ShapeOf(*w, setup.op);
    const auto pack = [&]() -> Result<Buffer> {
      const uint64_t bytes = Filters::Bytes(filters);
      TENON_ASSIGN(Buffer packed, setup.allocator.Allocate(bytes));
      TENON_ASSIGN(const Buffer scratch, setup.allocator.Allocate(bytes));
      Filters::PackInto(w->data<T>(), filters, AsElements(packed.get()),
                        scratch.get(), setup.pool);
      return packed;
    };
    TENON_ASSIGN(packed_,
                 setup.Pack({&setup.in.w},
                            {"transposed filters", {setup.op.group}}, pack));
    return Ok();
  }

  Result<Plan> Reshape(const Call<Operator>& call) const {
    const cpu::FilterShape filters = ShapeOf(call.in.w, call.op);
    const cpu::ConvTransposePlan<T> conv(
        WindowOf(TransposedWindow::Of(call.op, call.in.x.rank()),
                 call.in.w.shape().slice(2), call.in.x.shape(),
                 call.out.y.shape()),
        filters, call.pool.threads());
    const uint64_t bytes = packed_ ? 0 : Filters::Bytes(filters);
    return Plan{conv, bytes, bytes + std::max(bytes, conv.scratch_bytes())};
  }

  Status Run(const Call<Operator>& call, const Plan& plan) const {
    T* const packed = AsElements(packed_ ? packed_.get() : call.scratch);
    std::byte* const scratch = call.scratch + plan.packed_bytes;
    if (!packed_) {
      Filters::PackInto(call.in.w.data<T>(), ShapeOf(call.in.w, call.op),
                        packed, scratch, call.pool);
    }
    plan.conv.Run(call.in.x.data<T>(), packed, DataOrNull<T>(call.in.b),
                  call.out.y.mutable_data<T>(), scratch, call.pool);
    return Ok();
  }

 private:
  using Filters = cpu::TransposedFilters<T>;

  static T* AsElements(std::byte* bytes) { return reinterpret_cast<T*>(bytes); }

  static cpu::FilterShape ShapeOf(const Tensor& w, const Operator& op) {
    return {.groups = op.group,
            .filters = w.shape()[1],
            .channels = w.shape()[0] / op.group,
            .taps = Product(w.shape().slice(2))};
  }

  Buffer packed_;
};

}  // namespace tenon::ops
