#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/recurrent/cpu_recurrence.h"
#include "ops/recurrent/layer.h"
#include "ops/recurrent/lstm_op.h"

namespace tenon::ops {

template <typename T>
class LSTMCpu {
 public:
  using Plan = RecurrencePlan<T>;

  Status Create(const Setup<LSTMOp>& setup) {
    return recurrence_.Create(setup, kLstmCell);
  }

  Result<Plan> Reshape(const Call<LSTMOp>& call) const {
    return recurrence_.Reshape(call);
  }

  Status Run(const Call<LSTMOp>& call, const Plan& plan) const {
    return recurrence_.Run(call, plan, [&](const TimeStep<T>& step) {
      step.ForEachSequence(
          [&](const SequenceState<T>& state) { Advance(call, step, state); });
    });
  }

 private:
  static void Advance(const Call<LSTMOp>& call, const TimeStep<T>& step,
                      const SequenceState<T>& state) {
    const int64_t size = step.hidden_size();
    T* input = state.gates;
    T* output = input + size;
    T* forget = output + size;
    T* candidate = forget + size;
    T* cell = state.cell;
    // The peepholes of a direction lie in the order of its gates.
    const auto open = [&](T* gate) {
      if (const Tensor* p = call.in.p) {
        const T* peephole =
            p->data<T>() + step.direction() * 3 * size + (gate - state.gates);
        for (int64_t j = 0; j < size; ++j) gate[j] += peephole[j] * cell[j];
      }
      step.ActivateGate(0, gate);
    };

    open(input);
    if (call.op.input_forget) {
      for (int64_t j = 0; j < size; ++j) forget[j] = 1 - input[j];
    } else {
      open(forget);
    }
    step.ActivateGate(1, candidate);
    for (int64_t j = 0; j < size; ++j) {
      cell[j] = forget[j] * cell[j] + input[j] * candidate[j];
    }
    open(output);
    std::copy_n(cell, size, state.hidden);
    step.Activate(2, state.hidden);
    for (int64_t j = 0; j < size; ++j) state.hidden[j] *= output[j];
  }

  Recurrence<T> recurrence_;
};

}  // namespace tenon::ops
