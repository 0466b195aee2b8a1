// Any reduction of any type.

#ifndef TENON_OPS_CUDA_REDUCE_H_
#define TENON_OPS_CUDA_REDUCE_H_

#include <cstdint>
#include <type_traits>

#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/reduction.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

// Which output a term belongs to, and which of its terms it is.
struct TermPlace {
  int64_t output;
  int64_t index;
};

// Each output is `finish` of its terms, joined in any order by `combine`. A
// term is `term(x)` of a Wide element, or `term(x, TermPlace)`.
template <typename Sum, typename Term, typename Combine, typename Finish>
struct Reducer {
  Sum identity;
  Term term;
  Combine combine;
  Finish finish;
};

template <typename In, typename Out, typename Sum, typename... Functions>
__global__ void ReduceKernel(const __grid_constant__ Reduction plan,
                             Reducer<Sum, Functions...> reducer,
                             const In* input, Out* output, Sum* parts) {
  __shared__ Sum sums[kBlock];
  const int thread = threadIdx.x, width = kBlock / plan.lanes;
  const int lane = plan.lanes_adjoin ? thread % plan.lanes : thread / width;
  const int64_t part = blockIdx.x % plan.parts;
  const int64_t own =
      blockIdx.x / plan.parts * width +
      (plan.lanes_adjoin ? thread / plan.lanes : thread % width);
  Sum sum = reducer.identity;
  if (own < plan.outputs) {
    const int64_t first = plan.kept.At(own)[0];
    for (int64_t i = part * plan.lanes + lane; i < plan.terms;
         i += plan.parts * plan.lanes) {
      const Wide<In> x = Widen(input[first + plan.reduced.At(i)[0]]);
      if constexpr (std::is_invocable_v<decltype(reducer.term), Wide<In>,
                                        TermPlace>) {
        sum = reducer.combine(sum, Sum(reducer.term(x, TermPlace{own, i})));
      } else {
        sum = reducer.combine(sum, Sum(reducer.term(x)));
      }
    }
  }
  for (int half = plan.lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) sums[thread] = sum;
    __syncthreads();
    if (lane < half)
      sum = reducer.combine(
          sum, sums[thread + half * (plan.lanes_adjoin ? 1 : width)]);
  }
  if (lane != 0 || own >= plan.outputs) return;
  if (plan.parts > 1) {
    parts[part * plan.outputs + own] = sum;
  } else {
    output[own] = Narrow<Out>(reducer.finish(sum));
  }
}

template <typename Out, typename Sum, typename... Functions>
__global__ void JoinPartsKernel(int64_t outputs, int64_t count,
                                Reducer<Sum, Functions...> reducer,
                                const Sum* parts, Out* output) {
  const int64_t own = ThreadInGrid();
  if (own >= outputs) return;
  Sum sum = parts[own];
  for (int64_t part = 1; part < count; ++part)
    sum = reducer.combine(sum, parts[part * outputs + own]);
  output[own] = Narrow<Out>(reducer.finish(sum));
}

// It uses the start of the call's scratch space.
template <typename In, typename Out, typename Sum, typename Term,
          typename Combine, typename Finish>
Status Reduce(const KernelCall& call, const Reduction& plan, const In* input,
              Out* output, Sum identity, Term term, Combine combine,
              Finish finish) {
  static_assert(sizeof(Sum) <= Reduction::kTotalBytes);
  TENON_TRY(plan.kept.Check());
  TENON_TRY(plan.reduced.Check());
  const Reducer<Sum, Term, Combine, Finish> reducer = {identity, term, combine,
                                                       finish};
  auto* const parts = reinterpret_cast<Sum*>(call.scratch);
  TENON_TRY(Launch(call.stream,
                   ReduceKernel<In, Out, Sum, Term, Combine, Finish>,
                   CeilDiv(plan.outputs, kBlock / plan.lanes) * plan.parts,
                   plan, reducer, input, output, parts));
  if (plan.parts == 1) return Ok();
  return Launch(call.stream, JoinPartsKernel<Out, Sum, Term, Combine, Finish>,
                CeilDiv(plan.outputs, kBlock), plan.outputs, plan.parts,
                reducer, parts, output);
}

// From the call's first input to its first output.
template <typename T, typename Sum, typename Term, typename Combine,
          typename Finish = Unchanged>
Status RunReduction(const KernelCall& call, const Reduction& plan, Sum identity,
                    Term term, Combine combine, Finish finish = {}) {
  return Reduce(call, plan, call.inputs[0]->tensor().data<T>(),
                call.outputs[0]->tensor().mutable_data<T>(), identity, term,
                combine, finish);
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_REDUCE_H_
