// Finds which of its terms is each output's maximum or minimum.

#ifndef TENON_OPS_CUDA_SEARCH_H_
#define TENON_OPS_CUDA_SEARCH_H_

#include <cstdint>

#include "ops/cuda/reduce.h"
#include "ops/shared/seek.h"

namespace tenon::cuda {

struct AsCandidate {
  template <typename T>
  __device__ Candidate<T> operator()(T x, TermPlace place) const {
    return {x, place.index};
  }
};

struct IndexOfWinner {
  template <typename T>
  __device__ int64_t operator()(Candidate<T> winner) const {
    return winner.index;
  }
};

// In the call's first input.
template <typename T, bool kMax>
Status Search(const KernelCall& call, const Reduction& plan, Seek<kMax> seek,
              int64_t* indices) {
  return Reduce(call, plan, call.inputs[0]->tensor().data<T>(), indices,
                seek.template Nobody<Wide<T>>(), AsCandidate(), seek,
                IndexOfWinner());
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SEARCH_H_
