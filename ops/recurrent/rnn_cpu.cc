#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/recurrent/cpu_recurrence.h"
#include "ops/recurrent/layer.h"
#include "ops/recurrent/rnn_op.h"

namespace tenon::ops {

template <typename T>
class RNNCpu {
 public:
  using Plan = RecurrencePlan<T>;

  Status Create(const Setup<RNNOp>& setup) {
    return recurrence_.Create(setup, kRnnCell);
  }

  Result<Plan> Reshape(const Call<RNNOp>& call) const {
    return recurrence_.Reshape(call);
  }

  Status Run(const Call<RNNOp>& call, const Plan& plan) const {
    return recurrence_.Run(call, plan, [&](const TimeStep<T>& step) {
      step.ForEachSequence([&](const SequenceState<T>& state) {
        step.ActivateGate(0, state.gates);
        std::copy_n(state.gates, step.hidden_size(), state.hidden);
      });
    });
  }

 private:
  Recurrence<T> recurrence_;
};

}  // namespace tenon::ops
