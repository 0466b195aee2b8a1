// Applies the activations of a recurrent layer on the CPU.

#ifndef TENON_OPS_RECURRENT_CPU_ACTIVATION_H_
#define TENON_OPS_RECURRENT_CPU_ACTIVATION_H_

#include <span>

#include "ops/recurrent/activation.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// In place.
void ApplyActivation(const GateActivation& activation, std::span<float> values,
                     ThreadPool& pool);
void ApplyActivation(const GateActivation& activation, std::span<double> values,
                     ThreadPool& pool);

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_CPU_ACTIVATION_H_
