// The driver of the CPU kernels of RNN, GRU and LSTM.
//
// One product gives X W' for all steps and directions. Each step then adds
// H R' to its rows of that, and the operator's own equations turn those sums
// into the next state.

#ifndef TENON_OPS_RECURRENT_CPU_RECURRENCE_H_
#define TENON_OPS_RECURRENT_CPU_RECURRENCE_H_

#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/recurrent/layer.h"
#include "ops/shared/scratch.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// What the R of the last gate multiplies, and where that product goes.
enum class LastGate : uint8_t {
  kLikeTheOthers,
  // H, but the product is kept apart, as `deferred`.
  kKeptApart,
  // The same for what the equations put into `cell`, once they ask for it.
  kMultipliesCell,
};

// One sequence of the batch, at one step.
template <typename T>
struct SequenceState {
  // Each gate's X W' + H R' + Wb + Rb. A deferred gate has only X W' + Wb.
  T* gates;
  T* hidden;
  // LSTM's C, or what the R of a deferred gate multiplies.
  T* cell;
  // The product with R, plus Rb, of a deferred gate: see LastGate.
  const T* deferred;
};

// What the equations of an operator work on: the batch, at one step of one
// direction.
template <typename T>
class TimeStep {
 public:
  virtual int64_t direction() const = 0;
  virtual int64_t hidden_size() const = 0;

  // Visits those that have not ended, on any thread.
  virtual void ForEachSequence(
      FunctionRef<void(const SequenceState<T>&)> visit) const = 0;

  // Applies f, g or h (0, 1 or 2) to hidden_size() values.
  virtual void Activate(size_t function, T* values) const = 0;
  // The same, after clipping them.
  virtual void ActivateGate(size_t function, T* gate) const = 0;

  // Sets `deferred` from `cell`.
  virtual void MultiplyDeferredGate() const = 0;

 protected:
  ~TimeStep() = default;
};

template <typename T>
struct RecurrencePlan {
  int64_t steps;
  int64_t batch;
  int64_t hidden_size;
  cpu::GemmPlan<T> projection;
  // Whether each direction has one thread to itself.
  bool directions_in_parallel;
  // Empty if they were packed at creation.
  ScratchArray<T> packed_w;
  ScratchArray<T> packed_r;
  ScratchArray<T> bias;   // [directions, gates * hidden]
  ScratchArray<T> gates;  // Such a row for each row of X.
  // Each [directions, batch, hidden].
  ScratchArray<T> hidden;
  ScratchArray<T> cell;
  ScratchArray<T> deferred;
  uint64_t scratch_bytes;
};

// T is float or double.
template <typename T>
class Recurrence {
 public:
  template <typename O>
  Status Create(const Setup<O>& setup, const Cell& cell,
                LastGate last_gate = LastGate::kLikeTheOthers) {
    TENON_ASSIGN(layer_, RecurrentLayer::Of(setup.op, cell));
    last_gate_ = last_gate;
    deferred_gates_ = last_gate == LastGate::kLikeTheOthers ? 0 : 1;
    return PackConstants(setup, setup.in.w, setup.in.r);
  }

  template <typename O>
  Result<RecurrencePlan<T>> Reshape(const Call<O>& call) const {
    return Plan(RecurrentOperands<Tensor>::Of(call), call.pool.threads());
  }

  template <typename O>
  Status Run(const Call<O>& call, const RecurrencePlan<T>& plan,
             FunctionRef<void(const TimeStep<T>&)> advance) const {
    return Run(RecurrentOperands<Tensor>::Of(call), plan, call.scratch,
               call.pool, advance);
  }

 private:
  class Sweep;

  Status PackConstants(const KernelSetup& setup, const Fact& w, const Fact& r);
  Result<RecurrencePlan<T>> Plan(const RecurrentOperands<Tensor>& operands,
                                 int threads) const;
  Status Run(const RecurrentOperands<Tensor>& operands,
             const RecurrencePlan<T>& plan, std::byte* scratch,
             ThreadPool& pool,
             FunctionRef<void(const TimeStep<T>&)> advance) const;
  void Project(const RecurrentOperands<Tensor>& operands,
               const RecurrencePlan<T>& plan, std::byte* scratch,
               ThreadPool& pool) const;

  RecurrentLayer layer_ = {};
  LastGate last_gate_ = LastGate::kLikeTheOthers;
  int64_t deferred_gates_ = 0;
  Buffer packed_w_;
  Buffer packed_r_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_CPU_RECURRENCE_H_
