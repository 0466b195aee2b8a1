// A convolution's weights, packed for the CPU: once if they are constant, and
// otherwise into scratch space on every run.

#ifndef TENON_OPS_FUSED_CPU_FILTERS_H_
#define TENON_OPS_FUSED_CPU_FILTERS_H_

#include <cstddef>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/conv/conv.h"

namespace tenon::ops {

template <typename O, typename T>
class CpuFilters {
 public:
  static cpu::FilterShape ShapeOf(const Tensor& w, const O& op) {
    return {.groups = op.group,
            .filters = w.shape()[0] / op.group,
            .channels = w.shape()[1],
            .taps = Product(w.shape().slice(2))};
  }

  Status Create(const Setup<O>& setup) {
    const std::optional<Tensor>& w = setup.in.w.constant;
    // The relation will refuse any other weights before they are used.
    if (!w || w->rank() < 3 || w->size() == 0 ||
        w->shape()[0] % setup.op.group != 0)
      return Ok();
    TENON_ASSIGN(packed_, Packed::Pack(w->template data<T>(),
                                       ShapeOf(*w, setup.op), setup.pool));
    setup.MarkPacked(setup.in.w);
    return Ok();
  }

  // Null unless they are constant.
  const T* packed() const { return packed_ ? packed_->data() : nullptr; }

  size_t ScratchBytes(const Call<O>& call) const {
    return packed_ ? 0 : Packed::Bytes(ShapeOf(call.in.w, call.op));
  }

  // `scratch` starts on a multiple of kAlignment.
  const T* Get(const Call<O>& call, std::byte* scratch) const {
    if (packed_) return packed_->data();
    T* const packed = reinterpret_cast<T*>(scratch);
    Packed::PackInto(call.in.w.template data<T>(), ShapeOf(call.in.w, call.op),
                     packed, call.pool);
    return packed;
  }

 private:
  using Packed = cpu::PackedFilters<T>;

  std::optional<Packed> packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_FILTERS_H_
