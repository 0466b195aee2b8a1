// Finds which of its terms is each output's maximum or minimum. A NaN beats any
// number, in both directions. Every output must have a term.

#ifndef TENON_OPS_CPU_REDUCE_SEARCH_H_
#define TENON_OPS_CPU_REDUCE_SEARCH_H_

#include <cmath>
#include <cstdint>

#include "ops/cpu/elementwise/extremes.h"
#include "ops/cpu/reduce/reduction.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

template <typename T>
struct Candidate {
  T value;
  int64_t index;
};

// What a search is for.
template <bool kMax>
struct Seek {
  template <typename T>
  static bool Beats(T a, T b) {
    return (kMax ? a > b : a < b) || (std::isnan(a) && !std::isnan(b));
  }

  // Loses to every real candidate.
  template <typename T>
  Candidate<T> Nobody() const {
    return {kMax ? kLowest<T> : kHighest<T>, last_wins ? -1 : INT64_MAX};
  }

  // The winner.
  template <typename T>
  Candidate<T> operator()(Candidate<T> a, Candidate<T> b) const {
    if (Beats(a.value, b.value)) return a;
    if (Beats(b.value, a.value)) return b;
    return (a.index > b.index) == last_wins ? a : b;
  }

  bool last_wins;  // A tie.
};

using SeekMaximum = Seek<true>;
using SeekMinimum = Seek<false>;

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
