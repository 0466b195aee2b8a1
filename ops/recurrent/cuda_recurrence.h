// The CUDA kernels of RNN, GRU and LSTM, for float and double.
//
// One GEMM gives X W' for all steps and directions. The directions then advance
// together, by one of three methods.

#ifndef TENON_OPS_RECURRENT_CUDA_RECURRENCE_H_
#define TENON_OPS_RECURRENT_CUDA_RECURRENCE_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/cuda/product.h"
#include "ops/cuda/stream.h"
#include "ops/recurrent/layer.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// A layer with the attributes that only one of the operators has.
struct CudaRecurrence {
  template <typename T>
  struct Plan {
    int64_t steps;
    int64_t batch;
    int64_t hidden_size;
    cuda::MatrixProducts<T> projection;
    // For a large batch, H R' of each phase of a step.
    std::optional<cuda::MatrixProducts<T>> recurrences[2];
    ScratchArray<T> projected;  // [rows of X, directions, gates * hidden]
    ScratchArray<T> states;     // Four of [directions, batch, hidden].
    ScratchArray<T> sums;       // What one of `recurrences` gives.
    ScratchArray<std::byte> workspace;
    size_t scratch_bytes;
  };

  template <typename T>
  Result<Plan<T>> Reshape(const RecurrentOperands<Tensor>& operands,
                          Stream& stream) const;

  template <typename T>
  Status Run(const RecurrentOperands<Tensor>& operands, const Plan<T>& plan,
             const KernelCall& call, cuda::Faults faults) const;

  RecurrentLayer layer = {};
  bool input_forget = false;
  // A GRU's reset gate scales H before R does, and not after.
  bool resets_first = false;
};

template <typename O, typename T, const Cell& kCell>
class CudaRecurrentKernel {
 public:
  using Plan = CudaRecurrence::Plan<T>;

  Status Create(const Setup<O>& setup) {
    TENON_ASSIGN(recurrence_.layer, RecurrentLayer::Of(setup.op, kCell));
    if constexpr (requires { setup.op.input_forget; })
      recurrence_.input_forget = setup.op.input_forget;
    if constexpr (requires { setup.op.linear_before_reset; })
      recurrence_.resets_first = !setup.op.linear_before_reset;
    return Ok();
  }

  Result<Plan> Reshape(const Call<O>& call) const {
    return recurrence_.Reshape<T>(RecurrentOperands<Tensor>::Of(call),
                                  call.stream);
  }

  Status Run(const Call<O>& call, const Plan& plan) const {
    return recurrence_.Run<T>(RecurrentOperands<Tensor>::Of(call), plan, call,
                              cuda::FaultsOf(call));
  }

 private:
  CudaRecurrence recurrence_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_CUDA_RECURRENCE_H_
