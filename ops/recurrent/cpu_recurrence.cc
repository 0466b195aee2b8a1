#include "ops/recurrent/cpu_recurrence.h"

#include <algorithm>
#include <span>

#include "ops/recurrent/cpu_activation.h"
#include "ops/recurrent/cpu_state_product.h"
#include "ops/recurrent/cpu_weights.h"
#include "runtime/base/shape.h"

namespace tenon::ops {
namespace {

// Simple operations for each element of a gate.
constexpr int64_t kActivationCost = 4;

// One matrix, for all directions.
template <typename T>
RecurrentWeights<T> InputWeights(const Shape& w) {
  return {{w[0] * w[1]}, w[2]};
}

// Two matrices a direction: the gates that are not deferred, then the rest.
template <typename T>
RecurrentWeights<T> StateWeights(const Shape& r, int64_t deferred_gates) {
  const int64_t deferred = deferred_gates * r[2];
  Shape rows;
  for (int64_t direction = 0; direction < r[0]; ++direction) {
    rows.push_back(r[1] - deferred);
    rows.push_back(deferred);
  }
  return {rows, r[2]};
}

template <typename T>
const T* Panels(const Buffer& constant, ScratchArray<T> computed,
                std::byte* scratch) {
  return constant != nullptr ? reinterpret_cast<const T*>(constant.get())
                             : computed.In(scratch);
}

// For one direction. Their threads then share no line of the cache.
int64_t StateRoom(int64_t batch, int64_t size) {
  return RoundUp(batch * size, kAlignment);
}

Status CheckLengths(const Tensor* lengths, int64_t steps) {
  if (lengths == nullptr) return Ok();
  for (const int32_t length : lengths->values<int32_t>()) {
    if (length < 0 || length > steps) {
      return Invalid("a sequence length of ", length, " is not from 0 to ",
                     steps);
    }
  }
  return Ok();
}

}  // namespace

// Takes the batch through all the steps of one direction.
template <typename T>
class Recurrence<T>::Sweep final : public TimeStep<T> {
 public:
  Sweep(const Recurrence& kernel, const RecurrentOperands<Tensor>& operands,
        const RecurrencePlan<T>& plan, std::byte* scratch, ThreadPool& pool,
        int64_t direction)
      : layer_(kernel.layer_),
        operands_(operands),
        plan_(plan),
        scratch_(scratch),
        pool_(pool),
        direction_(direction),
        size_(plan.hidden_size),
        weights_(StateWeights<T>(operands.r.shape(), kernel.deferred_gates_)),
        panels_(Panels(kernel.packed_r_, plan.packed_r, scratch)),
        last_gate_(kernel.last_gate_),
        threads_(plan.directions_in_parallel ? 1 : pool.threads()),
        hidden_(OwnPart(plan.hidden)),
        cell_(OwnPart(plan.cell)),
        deferred_(OwnPart(plan.deferred)) {}

  // In reverse, a short sequence keeps its initial state until its last step.
  void Run(FunctionRef<void(const TimeStep<T>&)> advance) {
    const bool reverse =
        layer_.last_is_reverse && direction_ == layer_.directions - 1;
    int64_t longest = 0;
    for (int64_t i = 0; i < plan_.batch; ++i) {
      longest = std::max(longest, Length(i));
    }
    LoadState(operands_.initial_h, hidden_);
    LoadState(operands_.initial_c, cell_);
    for (int64_t count = 0; count < plan_.steps; ++count) {
      step_ = reverse ? plan_.steps - 1 - count : count;
      if (step_ < longest) {
        AddRecurrence();
        advance(*this);
      }
      if (operands_.y != nullptr) StoreOutput();
    }
    StoreState(hidden_, operands_.y_h);
    StoreState(cell_, operands_.y_c);
  }

  int64_t direction() const override { return direction_; }
  int64_t hidden_size() const override { return size_; }

  void ForEachSequence(
      FunctionRef<void(const SequenceState<T>&)> visit) const override {
    const int64_t grain = GrainFor(kActivationCost * layer_.gates * size_);
    pool_.ForEachRange(plan_.batch, grain, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        if (step_ >= Length(i)) continue;
        visit({.gates = Gates(i),
               .hidden = hidden_ + i * size_,
               .cell = cell_ + i * size_,
               .deferred = deferred_ + i * size_});
      }
    });
  }

  void Activate(size_t function, T* values) const override {
    const size_t each = layer_.activations.size() / layer_.directions;
    ApplyActivation(layer_.activations[direction_ * each + function],
                    std::span(values, size_), pool_);
  }

  void ActivateGate(size_t function, T* gate) const override {
    if (layer_.clip) {
      const T bound = *layer_.clip;
      for (T& x : std::span(gate, size_)) x = std::clamp(x, -bound, bound);
    }
    Activate(function, gate);
  }

  void MultiplyDeferredGate() const override {
    Multiply(cell_, DeferredGate(), {});
  }

 private:
  T* OwnPart(ScratchArray<T> states) const {
    return states.In(scratch_) + direction_ * StateRoom(plan_.batch, size_);
  }

  int64_t Length(int64_t sequence) const {
    const Tensor* lengths = operands_.sequence_lens;
    return lengths != nullptr ? lengths->data<int32_t>()[sequence]
                              : plan_.steps;
  }

  T* Gates(int64_t sequence) const {
    const int64_t row = layer_.batch_first ? sequence * plan_.steps + step_
                                           : step_ * plan_.batch + sequence;
    return plan_.gates.In(scratch_) +
           (row * layer_.directions + direction_) * layer_.gates * size_;
  }

  // Of a sequence's current state, in a tensor that holds `steps` of them.
  int64_t StateOffset(int64_t sequence, int64_t step = 0,
                      int64_t steps = 1) const {
    const int64_t directions = layer_.directions;
    return size_ *
           (layer_.batch_first
                ? (sequence * steps + step) * directions + direction_
                : (step * directions + direction_) * plan_.batch + sequence);
  }

  GateColumns<T> DeferredGate() const {
    const T* bias = nullptr;
    if (const Tensor* b = operands_.b) {
      bias = b->data<T>() + (direction_ + 1) * b->shape()[1] - size_;
    }
    return {.count = size_,
            .panels = panels_ + weights_.Offset(2 * direction_ + 1),
            .sums = deferred_,
            .stride = size_,
            .epilogue = {.bias = bias}};
  }

  void AddRecurrence() const {
    const int64_t rows_apart = layer_.batch_first ? plan_.steps : 1;
    const int64_t stride =
        rows_apart * layer_.directions * layer_.gates * size_;
    const bool defers = last_gate_ != LastGate::kLikeTheOthers;
    Multiply(
        hidden_,
        {.count = (layer_.gates - (defers ? 1 : 0)) * size_,
         .panels = panels_ + weights_.Offset(2 * direction_),
         .sums = Gates(0),
         .stride = stride,
         .epilogue = {.residual = Gates(0), .residual_stride = stride}},
        last_gate_ == LastGate::kKeptApart ? DeferredGate() : GateColumns<T>());
  }

  void Multiply(const T* state, const GateColumns<T>& first,
                const GateColumns<T>& second) const {
    StateProduct<T>{state, plan_.batch, size_, first, second}.Run(
        /*backwards=*/step_ % 2 == 1, threads_, pool_);
  }

  void CopyOrClear(bool copy, const T* source, T* target) const {
    if (copy) {
      std::copy_n(source, size_, target);
    } else {
      std::fill_n(target, size_, 0);
    }
  }

  void LoadState(const Tensor* initial, T* state) const {
    if (initial == nullptr) {
      std::fill_n(state, plan_.batch * size_, 0);
      return;
    }
    for (int64_t i = 0; i < plan_.batch; ++i) {
      std::copy_n(initial->data<T>() + StateOffset(i), size_,
                  state + i * size_);
    }
  }

  void StoreOutput() const {
    T* y = operands_.y->mutable_data<T>();
    for (int64_t i = 0; i < plan_.batch; ++i) {
      CopyOrClear(step_ < Length(i), hidden_ + i * size_,
                  y + StateOffset(i, step_, plan_.steps));
    }
  }

  void StoreState(const T* state, Tensor* output) const {
    for (int64_t i = 0; output != nullptr && i < plan_.batch; ++i) {
      CopyOrClear(Length(i) > 0, state + i * size_,
                  output->mutable_data<T>() + StateOffset(i));
    }
  }

  const RecurrentLayer& layer_;
  const RecurrentOperands<Tensor>& operands_;
  const RecurrencePlan<T>& plan_;
  std::byte* const scratch_;
  ThreadPool& pool_;
  const int64_t direction_;
  const int64_t size_;
  const RecurrentWeights<T> weights_;
  const T* const panels_;
  const LastGate last_gate_;
  const int threads_;
  T* const hidden_;
  T* const cell_;
  T* const deferred_;
  int64_t step_ = 0;
};

// The relation may not have seen these shapes yet, and refuses wrong ones
// later.
template <typename T>
Status Recurrence<T>::PackConstants(const KernelSetup& setup, const Fact& w,
                                    const Fact& r) {
  if (w.constant && w.constant->rank() == 3) {
    TENON_ASSIGN(packed_w_, InputWeights<T>(w.constant->shape())
                                .Pack(setup, w, {"recurrent input"}));
  }
  if (!r.constant || r.constant->rank() != 3) return Ok();
  const Shape& shape = r.constant->shape();
  if (shape[0] == layer_.directions && shape[1] == layer_.gates * shape[2]) {
    TENON_ASSIGN(packed_r_,
                 StateWeights<T>(shape, deferred_gates_)
                     .Pack(setup, r, {"recurrent state", {deferred_gates_}}));
  }
  return Ok();
}

template <typename T>
Result<RecurrencePlan<T>> Recurrence<T>::Plan(
    const RecurrentOperands<Tensor>& operands, int threads) const {
  const Shape& x = operands.x.shape();
  const Shape& r = operands.r.shape();
  const int64_t size = r[2];
  const int64_t width = r[0] * r[1];
  RecurrencePlan<T> plan = {.steps = x[layer_.batch_first ? 1 : 0],
                            .batch = x[layer_.batch_first ? 0 : 1],
                            .hidden_size = size};

  ScratchLayout scratch;
  if (packed_w_ == nullptr) {
    const RecurrentWeights<T> weights = InputWeights<T>(operands.w.shape());
    TENON_ASSIGN(plan.packed_w, scratch.Add<T>({weights.packed_size()}));
  }
  if (packed_r_ == nullptr) {
    const RecurrentWeights<T> weights = StateWeights<T>(r, deferred_gates_);
    TENON_ASSIGN(plan.packed_r, scratch.Add<T>({weights.packed_size()}));
  }
  TENON_ASSIGN(plan.bias, scratch.Add<T>({width}));
  TENON_ASSIGN(plan.gates, scratch.Add<T>({x[0], x[1], width}));
  for (auto* state : {&plan.hidden, &plan.cell, &plan.deferred}) {
    TENON_ASSIGN(*state, scratch.Add<T>({r[0], StateRoom(plan.batch, size)}));
  }
  plan.scratch_bytes = scratch.bytes();

  // With B packed and A dense, it needs no scratch of its own.
  plan.projection = cpu::GemmPlan<T>({.rows = x[0] * x[1],
                                      .columns = width,
                                      .depth = x[2],
                                      .a = {.stride = x[2]},
                                      .c = {.stride = width}},
                                     threads);
  const double step = StepCost(plan.batch, size, r[1]);
  plan.directions_in_parallel =
      r[0] == 2 && threads > 1 && step <= 2 * (step / threads + kCostOfSharing);
  return plan;
}

template <typename T>
void Recurrence<T>::Project(const RecurrentOperands<Tensor>& operands,
                            const RecurrencePlan<T>& plan, std::byte* scratch,
                            ThreadPool& pool) const {
  T* const bias = operands.b != nullptr ? plan.bias.In(scratch) : nullptr;
  const int64_t width = layer_.gates * plan.hidden_size;
  const int64_t undeferred = width - deferred_gates_ * plan.hidden_size;
  for (int64_t i = 0; bias != nullptr && i < layer_.directions; ++i) {
    const T* w_bias = operands.b->data<T>() + 2 * i * width;
    const T* r_bias = w_bias + width;
    for (int64_t j = 0; j < width; ++j) {
      bias[i * width + j] = w_bias[j] + (j < undeferred ? r_bias[j] : 0);
    }
  }
  plan.projection.Run({.a = operands.x.data<T>(),
                       .b = Panels(packed_w_, plan.packed_w, scratch),
                       .c = plan.gates.In(scratch),
                       .epilogue = {.bias = bias}},
                      nullptr, pool);
}

template <typename T>
Status Recurrence<T>::Run(const RecurrentOperands<Tensor>& operands,
                          const RecurrencePlan<T>& plan, std::byte* scratch,
                          ThreadPool& pool,
                          FunctionRef<void(const TimeStep<T>&)> advance) const {
  TENON_TRY(CheckLengths(operands.sequence_lens, plan.steps));
  if (packed_w_ == nullptr) {
    InputWeights<T>(operands.w.shape())
        .PackInto(operands.w, plan.packed_w.In(scratch));
  }
  if (packed_r_ == nullptr) {
    StateWeights<T>(operands.r.shape(), deferred_gates_)
        .PackInto(operands.r, plan.packed_r.In(scratch));
  }
  Project(operands, plan, scratch, pool);
  const auto sweep = [&](int64_t direction, int /*thread*/) {
    Sweep(*this, operands, plan, scratch, pool, direction).Run(advance);
  };
  if (plan.directions_in_parallel) {
    pool.ForEach(layer_.directions, sweep);
  } else {
    for (int64_t i = 0; i < layer_.directions; ++i) sweep(i, 0);
  }
  return Ok();
}

template class Recurrence<float>;
template class Recurrence<double>;

}  // namespace tenon::ops
