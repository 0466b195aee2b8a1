// Finds which of its terms is each output's maximum or minimum. A NaN beats any
// number, in both directions. Every output must have a term.

#ifndef TENON_OPS_CPU_REDUCE_SEARCH_H_
#define TENON_OPS_CPU_REDUCE_SEARCH_H_

#include <cmath>
#include <cstdint>

#include "ops/cpu/reduce/reduction.h"
#include "ops/shared/extremes.h"
#include "ops/shared/seek.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

void Search(const Reduction& plan, SeekMaximum seek, const float* input,
            int64_t* indices, ThreadPool& pool);
void Search(const Reduction& plan, SeekMinimum seek, const float* input,
            int64_t* indices, ThreadPool& pool);

template <bool kMax, typename T>
void Search(const Reduction& plan, Seek<kMax> seek, const T* input,
            int64_t* indices, ThreadPool& pool) {
  const Candidate<T> nobody = seek.template Nobody<T>();
  const auto fold = [&](const Slab& slab, Candidate<T>* winners) {
    for (int64_t i = 0; i < slab.outputs; ++i) {
      const T* terms = input + slab.offset + i * slab.output_stride;
      Candidate<T> winner = nobody;
      for (int64_t t = 0; t < slab.terms; ++t) {
        winner =
            seek(winner, {terms[t * slab.term_stride], slab.first_term + t});
      }
      winners[i] = winner;
    }
  };
  plan.Run<Candidate<T>>(indices, pool, nobody, fold, seek,
                         [](Candidate<T> winner) { return winner.index; });
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_SEARCH_H_
