// The plan of QuantizeLinear and DequantizeLinear: which elements share a
// scale, and scratch space for the parameters as wide floats.

#ifndef TENON_OPS_QUANT_CPU_GRANULARITY_H_
#define TENON_OPS_QUANT_CPU_GRANULARITY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ops/core/axis.h"
#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/quantized/quantize.h"

namespace tenon::ops {

struct GranularityPlan {
  // `real_bytes` is the size of the type that Read will be asked for.
  GranularityPlan(const Tensor& x, const Tensor& scale, Axis axis,
                  int64_t block_size, uint64_t real_bytes)
      : granularity(cpu::Granularity::PerTensor(x.size())),
        scratch_bytes(2 * scale.size() * real_bytes) {
    if (scale.size() == 1) return;
    granularity.split = SplitAt(x.shape(), axis.In(x.rank()));
    granularity.block = std::min(block_size, granularity.split.extent);
  }

  template <typename Real>
  cpu::Quantization<Real> Read(const Tensor& scale, const Tensor* zero_point,
                               const KernelCall& call) const {
    const auto widen = [&](const Tensor& parameter, int64_t offset) {
      if (parameter.type() == kElementTypeOf<Real>)
        return parameter.data<Real>();
      Real* const wide = reinterpret_cast<Real*>(call.scratch) + offset;
      cpu::Convert(parameter.type(), parameter.raw(), kElementTypeOf<Real>,
                   wide, parameter.size(), {}, call.pool);
      return static_cast<const Real*>(wide);
    };
    return {granularity, widen(scale, 0),
            zero_point != nullptr ? widen(*zero_point, scale.size()) : nullptr};
  }

  cpu::Granularity granularity;
  uint64_t scratch_bytes;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_CPU_GRANULARITY_H_
