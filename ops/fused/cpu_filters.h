// A convolution's weights, packed for the CPU: once if they are constant, and
// otherwise into scratch space on every run.

#ifndef TENON_OPS_FUSED_CPU_FILTERS_H_
#define TENON_OPS_FUSED_CPU_FILTERS_H_

#include <cstddef>

#include "ops/core/kernel.h"
#include "ops/core/window/sliding_window.h"
#include "ops/cpu/conv/conv.h"

namespace tenon::ops {

// Weights of shape [filters, channels / groups, kernel...].
inline cpu::FilterShape FilterShapeOf(const Tensor& w, int64_t groups) {
  return {.groups = groups,
          .filters = w.shape()[0] / groups,
          .channels = w.shape()[1],
          .taps = Product(w.shape().slice(2))};
}

template <typename O>
int64_t GroupsOf(const O& op) {
  if constexpr (requires { op.group; }) {
    return op.group;
  } else {
    return 1;
  }
}

template <typename T>
class CpuFilters {
 public:
  Status Create(const KernelSetup& setup, const Fact& weights, int64_t groups) {
    const Tensor* const w = PackableFilters(weights, groups);
    if (w == nullptr) return Ok();
    const cpu::FilterShape shape = FilterShapeOf(*w, groups);
    const auto fill = [&](std::byte* packed) {
      Packed::PackInto(w->data<T>(), shape, reinterpret_cast<T*>(packed),
                       setup.pool);
    };
    TENON_ASSIGN(packed_, setup.Pack({&weights}, {"filters", {groups}},
                                     Packed::Bytes(shape), fill));
    return Ok();
  }

  // Null unless they are constant.
  const T* packed() const { return reinterpret_cast<const T*>(packed_.get()); }

  template <typename O>
  uint64_t ScratchBytes(const Call<O>& call) const {
    return packed_ ? 0
                   : Packed::Bytes(FilterShapeOf(call.in.w, GroupsOf(call.op)));
  }

  // `scratch` starts on a multiple of kAlignment.
  template <typename O>
  const T* Get(const Call<O>& call, std::byte* scratch) const {
    if (packed_) return this->packed();
    T* const packed = reinterpret_cast<T*>(scratch);
    Packed::PackInto(call.in.w.template data<T>(),
                     FilterShapeOf(call.in.w, GroupsOf(call.op)), packed,
                     call.pool);
    return packed;
  }

 private:
  using Packed = cpu::PackedFilters<T>;

  Buffer packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_FILTERS_H_
