// The outputs of a step whose body did not run, such as what a loop of no trips
// has stacked. They hold nothing, yet later steps depend on their shapes, which
// are found by taking the operands of this run through the body's relations and
// its shape arithmetic.

#ifndef TENON_RUNTIME_EXECUTOR_BODY_INFERENCE_H_
#define TENON_RUNTIME_EXECUTOR_BODY_INFERENCE_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/kernel.h"
#include "runtime/value.h"

namespace tenon {

class Program;

// `call` is that of the step, and `value_in` gives its inputs and captures by
// slot. The result is filled with zeros, and any extent that stays unknown is
// 0. A shape of more than `max_rank` axes counts as unknown.
Result<Tensor> BlankOutput(const Program& program, size_t step, int32_t output,
                           const KernelCall& call, int64_t max_rank,
                           FunctionRef<const Value&(int32_t)> value_in);

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_BODY_INFERENCE_H_
