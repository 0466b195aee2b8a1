// The CPU kernel of an operator that combines any number of inputs, which
// broadcast, two at a time.

#ifndef TENON_OPS_MATH_VARIADIC_KERNEL_H_
#define TENON_OPS_MATH_VARIADIC_KERNEL_H_

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/elementwise/map.h"
#include "runtime/kernel.h"

namespace tenon::ops {

struct VariadicKernel {
  // Step i combines input i + 1 with the result so far.
  using Plan = std::vector<cpu::Broadcast>;

  Result<Plan> Reshape(const KernelCall& call) const {
    const Shape& output = call.outputs[0]->tensor().shape();
    Plan steps;
    for (size_t i = 1; i < call.inputs.size(); ++i) {
      const Shape& so_far = i == 1 ? call.inputs[0]->tensor().shape() : output;
      steps.push_back(
          cpu::Broadcast(output, {so_far, call.inputs[i]->tensor().shape()}));
    }
    return steps;
  }
};

// `vectorized` takes over from `scalar` for float32.
template <typename T, typename Scalar, typename Vectorized>
Status RunVariadic(const KernelCall& call, const VariadicKernel::Plan& steps,
                   Scalar scalar, Vectorized vectorized) {
  const Tensor& first = call.inputs[0]->tensor();
  T* output = call.outputs[0]->tensor().mutable_data<T>();
  if (steps.empty()) std::copy_n(first.data<T>(), first.size(), output);
  for (size_t i = 0; i < steps.size(); ++i) {
    const T* so_far = i == 0 ? first.data<T>() : output;
    const T* next = call.inputs[i + 1]->tensor().data<T>();
    if constexpr (std::is_same_v<T, float>) {
      vectorized(steps[i], so_far, next, output, call.pool);
    } else {
      cpu::Map(steps[i], so_far, next, output, call.pool, scalar);
    }
  }
  return Ok();
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_VARIADIC_KERNEL_H_
