#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/recurrent/cpu_recurrence.h"
#include "ops/recurrent/gru_op.h"
#include "ops/recurrent/layer.h"

namespace tenon::ops {

template <typename T>
class GRUCpu {
 public:
  using Plan = RecurrencePlan<T>;

  Status Create(const Setup<GRUOp>& setup) {
    return recurrence_.Create(setup, kGruCell,
                              setup.op.linear_before_reset
                                  ? LastGate::kKeptApart
                                  : LastGate::kMultipliesCell);
  }

  Result<Plan> Reshape(const Call<GRUOp>& call) const {
    return recurrence_.Reshape(call);
  }

  Status Run(const Call<GRUOp>& call, const Plan& plan) const {
    return recurrence_.Run(call, plan, [&](const TimeStep<T>& step) {
      Advance(step, call.op.linear_before_reset);
    });
  }

 private:
  static void Advance(const TimeStep<T>& step, bool reset_after) {
    const int64_t size = step.hidden_size();
    step.ForEachSequence([&](const SequenceState<T>& state) {
      T* update = state.gates;
      T* reset = update + size;
      step.ActivateGate(0, update);
      step.ActivateGate(0, reset);
      if (reset_after) return;
      for (int64_t j = 0; j < size; ++j)
        state.cell[j] = reset[j] * state.hidden[j];
    });
    if (!reset_after) step.MultiplyDeferredGate();
    step.ForEachSequence([&](const SequenceState<T>& state) {
      const T* update = state.gates;
      const T* reset = update + size;
      T* candidate = state.gates + 2 * size;
      for (int64_t j = 0; j < size; ++j) {
        candidate[j] += (reset_after ? reset[j] : 1) * state.deferred[j];
      }
      step.ActivateGate(1, candidate);
      for (int64_t j = 0; j < size; ++j) {
        state.hidden[j] =
            (1 - update[j]) * candidate[j] + update[j] * state.hidden[j];
      }
    });
  }

  Recurrence<T> recurrence_;
};

}  // namespace tenon::ops
