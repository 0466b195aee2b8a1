// What the CPU kernels of elementwise operators share. Each gives a scalar
// function, and may give a vectorised primitive that takes over for float32.

#ifndef TENON_OPS_MATH_ELEMENTWISE_KERNEL_H_
#define TENON_OPS_MATH_ELEMENTWISE_KERNEL_H_

#include <type_traits>

#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/elementwise/map.h"
#include "runtime/kernel.h"

namespace tenon::ops {

// Computes the first output from the first input.
template <typename T, typename Scalar>
Status RunUnary(const KernelCall& call, Scalar scalar) {
  using Out = std::invoke_result_t<Scalar, T>;
  const Tensor& input = call.inputs[0]->tensor();
  Tensor& output = call.outputs[0]->tensor();
  cpu::Map(input.data<T>(), output.mutable_data<Out>(), input.size(), call.pool,
           scalar);
  return Ok();
}

// `parameters` go to `vectorized`, after the array.
template <typename T, typename Scalar, typename Vectorized,
          typename... Parameters>
Status RunUnary(const KernelCall& call, Scalar scalar, Vectorized vectorized,
                Parameters... parameters) {
  if constexpr (std::is_same_v<T, float>) {
    const Tensor& input = call.inputs[0]->tensor();
    Tensor& output = call.outputs[0]->tensor();
    vectorized(
        {input.data<T>(), output.mutable_data<T>(), input.size(), call.pool},
        parameters...);
    return Ok();
  } else {
    return RunUnary<T>(call, scalar);
  }
}

// The base of a kernel whose two inputs broadcast.
struct BinaryKernel {
  using Plan = cpu::Broadcast;

  Result<Plan> Reshape(const KernelCall& call) const {
    return Plan(
        call.outputs[0]->tensor().shape(),
        {call.inputs[0]->tensor().shape(), call.inputs[1]->tensor().shape()});
  }
};

template <typename T, typename Scalar>
Status RunBinary(const KernelCall& call, const cpu::Broadcast& plan,
                 Scalar scalar) {
  using Out = std::invoke_result_t<Scalar, T, T>;
  cpu::Map(plan, call.inputs[0]->tensor().data<T>(),
           call.inputs[1]->tensor().data<T>(),
           call.outputs[0]->tensor().mutable_data<Out>(), call.pool, scalar);
  return Ok();
}

template <typename T, typename Scalar, typename Vectorized>
Status RunBinary(const KernelCall& call, const cpu::Broadcast& plan,
                 Scalar scalar, Vectorized vectorized) {
  if constexpr (std::is_same_v<T, float>) {
    vectorized(plan, call.inputs[0]->tensor().data<T>(),
               call.inputs[1]->tensor().data<T>(),
               call.outputs[0]->tensor().mutable_data<T>(), call.pool);
    return Ok();
  } else {
    return RunBinary<T>(call, plan, scalar);
  }
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_ELEMENTWISE_KERNEL_H_
