// The plan of the CPU kernels that measure moments over some axes of a tensor,
// and then rescale it.

#ifndef TENON_OPS_NORM_CPU_STANDARDIZER_H_
#define TENON_OPS_NORM_CPU_STANDARDIZER_H_

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ops/cpu/normalize/rescale.h"
#include "ops/cpu/reduce/moments.h"
#include "ops/cpu/reduce/reduction.h"
#include "runtime/base/shape.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// Both halves work on the call's first input, seen under `shape`.
struct Standardizer {
  Standardizer(const Shape& shape, const Shape& pooled_axes,
               const Shape& coefficients)
      : reduction(shape, pooled_axes),
        rescaling(shape, coefficients),
        scratch_bytes(rescaling.scratch_bytes() +
                      reduction.outputs() * sizeof(cpu::Moments)) {}

  // The result lies in the scratch space, beyond the part that Rescale uses.
  template <typename T>
  const cpu::Moments* Measure(const KernelCall& call) const {
    auto* moments = reinterpret_cast<cpu::Moments*>(call.scratch +
                                                    rescaling.scratch_bytes());
    cpu::ReduceMoments(reduction, call.inputs[0]->tensor().data<T>(), moments,
                       call.pool);
    return moments;
  }

  // Writes the first output.
  template <typename T>
  void Rescale(const KernelCall& call, cpu::Rescaling::Source source) const {
    rescaling.Run(source, call.inputs[0]->tensor().data<T>(),
                  call.outputs[0]->tensor().mutable_data<T>(), call.scratch,
                  call.pool);
  }

  cpu::Reduction reduction;
  cpu::Rescaling rescaling;
  uint64_t scratch_bytes;
};

// What takes values of these moments to mean `bias` and deviation `scale`.
inline cpu::Coefficients Standardizing(cpu::Moments moments, double epsilon,
                                       double scale, double bias) {
  return {moments.mean, scale / std::sqrt(moments.variance + epsilon), bias};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_CPU_STANDARDIZER_H_
