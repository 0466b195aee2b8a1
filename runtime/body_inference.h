// The outputs of a step whose body did not run, such as what a loop of no trips
// has stacked. They hold nothing, yet later steps depend on their shapes, which
// are found by taking the operands of this run through the body's relations.

#ifndef TENON_RUNTIME_BODY_INFERENCE_H_
#define TENON_RUNTIME_BODY_INFERENCE_H_

#include <cstddef>

#include "runtime/function_ref.h"
#include "runtime/program.h"
#include "runtime/status.h"
#include "runtime/value.h"

namespace tenon {

// `value_in` gives the contents of the step's inputs and captures. The result
// is filled with zeros, and any extent that stays unknown is 0.
Result<Tensor> BlankOutput(const Program& program, size_t step, SlotId output,
                           FunctionRef<const Value&(SlotId)> value_in);

}  // namespace tenon

#endif  // TENON_RUNTIME_BODY_INFERENCE_H_
