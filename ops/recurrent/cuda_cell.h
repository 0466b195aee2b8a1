// The equations of RNN, GRU and LSTM, as a GPU's thread applies them to one
// hidden unit of one sequence.

#ifndef TENON_OPS_RECURRENT_CUDA_CELL_H_
#define TENON_OPS_RECURRENT_CUDA_CELL_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "ops/cuda/fault.h"
#include "ops/recurrent/activation.h"
#include "ops/shared/activations.h"
#include "ops/shared/host_device.h"

namespace tenon::ops {

inline constexpr int kMostGates = 4;

// The gates whose products with R can be taken at once. A step has one phase,
// but that of a GRU which resets first has a second for its candidate.
struct Phase {
  int first;
  int gates;
};

struct Unit {
  int64_t direction;
  int64_t sequence;
  int64_t index;
};

// Of one sequence in one direction. Each is a value for each hidden unit.
template <typename T>
struct CellState {
  // What R multiplies.
  TENON_HOST_DEVICE const T* Factors(Phase phase) const {
    return phase.first == 0 ? hidden : reset;
  }

  T* hidden;
  T* next;
  T* cell;   // LSTM's C, or a GRU's update gate between two phases.
  T* reset;  // A GRU's r * H between two phases.
};

template <typename T>
class Cells {
 public:
  // Sets the state before the first step.
  __device__ void Start(Unit unit, const CellState<T>& state) const {
    const int64_t at = StateOffset(unit);
    state.hidden[unit.index] = initial_h != nullptr ? initial_h[at] : 0;
    state.cell[unit.index] = initial_c != nullptr ? initial_c[at] : 0;
    if (steps == 0) StoreFinal(unit, 0, 0);
    if (const int64_t length = Length(unit); length < 0 || length > steps)
      faults.Report(cuda::Fault::Kind::kCount, length, steps);
  }

  // Ends a phase after `count` whole steps. `sums` has the product with R of
  // each of its gates.
  __device__ void Advance(Unit unit, int64_t count, Phase phase,
                          const T (&sums)[kMostGates],
                          const CellState<T>& state) const {
    const bool reverse = last_is_reverse && unit.direction == directions - 1;
    const int64_t step = reverse ? steps - 1 - count : count;
    const bool is_running = step < Length(unit);
    T hidden = state.hidden[unit.index];
    if (is_running) hidden = Compute(unit, step, phase, sums, state);
    if (phase.first + phase.gates < gates) return;
    state.next[unit.index] = hidden;
    if (y != nullptr)
      y[StateOffset(unit, step, steps)] = is_running ? hidden : 0;
    if (count == steps - 1) StoreFinal(unit, hidden, state.cell[unit.index]);
  }

  int64_t units() const { return directions * batch * size; }

  // The row of R for a gate of a unit.
  __device__ const T* Weights(int64_t direction, int gate,
                              int64_t index) const {
    return r + ((direction * gates + gate) * size + index) * size;
  }

  int gates;
  int directions;
  bool last_is_reverse;
  bool batch_first;
  bool input_forget;
  T clip;
  GateActivation activations[2][3];  // By direction.
  int64_t steps;
  int64_t batch;
  int64_t size;
  const T* projected;
  const T* r;
  const T* b;
  const T* p;
  const int32_t* lengths;
  const T* initial_h;
  const T* initial_c;
  T* y;
  T* y_h;
  T* y_c;
  cuda::Faults faults;

 private:
  // For each gate, X W' + Wb and H R' + Rb.
  struct Terms {
    __device__ T Sum(int gate) const { return input[gate] + state[gate]; }

    T input[kMostGates];
    T state[kMostGates];
  };

  __device__ int64_t Length(Unit unit) const {
    return lengths != nullptr ? lengths[unit.sequence] : steps;
  }

  // In a tensor that holds `held` steps.
  __device__ int64_t StateOffset(Unit unit, int64_t step = 0,
                                 int64_t held = 1) const {
    const auto [direction, sequence, index] = unit;
    return index +
           size * (batch_first
                       ? (sequence * held + step) * directions + direction
                       : (step * directions + direction) * batch + sequence);
  }

  __device__ void StoreFinal(Unit unit, T hidden, T cell) const {
    const bool is_empty = Length(unit) == 0;
    if (y_h != nullptr) y_h[StateOffset(unit)] = is_empty ? 0 : hidden;
    if (y_c != nullptr) y_c[StateOffset(unit)] = is_empty ? 0 : cell;
  }

  // One copy of the activations serves all the gates.
  __device__ __noinline__ static T Activate(GateActivation function, T x) {
    return function(x);
  }

  __device__ T Open(Unit unit, int function, T x) const {
    return Activate(activations[unit.direction][function],
                    scalar::Clamp(x, -clip, clip));
  }

  // Returns the next H, unless another phase follows.
  __device__ T Compute(Unit unit, int64_t step, Phase phase,
                       const T (&sums)[kMostGates],
                       const CellState<T>& state) const {
    const int64_t row = batch_first ? unit.sequence * steps + step
                                    : step * batch + unit.sequence;
    const int64_t width = gates * size;
    Terms terms = {};
#pragma unroll
    for (int i = 0; i < kMostGates; ++i) {
      if (i >= phase.gates) continue;
      const int64_t column = (phase.first + i) * size + unit.index;
      terms.input[i] =
          projected[(row * directions + unit.direction) * width + column];
      terms.state[i] = sums[i];
      if (b == nullptr) continue;
      terms.input[i] += b[2 * unit.direction * width + column];
      terms.state[i] += b[(2 * unit.direction + 1) * width + column];
    }
    if (gates == 1) return Open(unit, 0, terms.Sum(0));
    return gates == kMostGates ? Lstm(unit, terms, state.cell[unit.index])
                               : Gru(unit, phase, terms, state);
  }

  __device__ T Lstm(Unit unit, const Terms& terms, T& stored_cell) const {
    T cell = stored_cell;
    const auto open = [&](int gate) {
      const int64_t peephole = (3 * unit.direction + gate) * size + unit.index;
      return Open(unit, 0,
                  terms.Sum(gate) + (p != nullptr ? p[peephole] * cell : 0));
    };
    const T input = open(0), forget = input_forget ? 1 - input : open(2);
    stored_cell = cell = forget * cell + input * Open(unit, 1, terms.Sum(3));
    return open(1) * Activate(activations[unit.direction][2], cell);
  }

  __device__ T Gru(Unit unit, Phase phase, const Terms& terms,
                   const CellState<T>& state) const {
    const T hidden = state.hidden[unit.index];
    T update, candidate;
    if (phase.first > 0) {
      update = state.cell[unit.index];
      candidate = terms.Sum(0);
    } else {
      update = Open(unit, 0, terms.Sum(0));
      const T reset = Open(unit, 0, terms.Sum(1));
      if (phase.gates < gates) {
        state.cell[unit.index] = update;
        state.reset[unit.index] = reset * hidden;
        return hidden;
      }
      candidate = terms.input[2] + reset * terms.state[2];
    }
    return (1 - update) * Open(unit, 1, candidate) + update * hidden;
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_CUDA_CELL_H_
