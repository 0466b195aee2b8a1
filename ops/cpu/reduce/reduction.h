// The plan of a reduction over any set of axes, and the loops that run it.
//
// The terms of each output are cut into short slabs, each folded from scratch
// and then combined into a total. That keeps long sums accurate. The cuts
// depend on the shape alone, so the result does not depend on the thread count.

#ifndef TENON_OPS_CPU_REDUCE_REDUCTION_H_
#define TENON_OPS_CPU_REDUCE_REDUCTION_H_

#include <algorithm>
#include <cstdint>
#include <span>

#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/base/function_ref.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Some terms of some consecutive outputs. Term t of output i is the input's
// element `offset + i * output_stride + t * term_stride`. Either the terms are
// contiguous or the outputs are.
struct Slab {
  static constexpr int64_t kMaxOutputs = 256;

  int64_t offset;
  int64_t outputs;
  int64_t output_stride;
  int64_t terms;
  int64_t term_stride;
  int64_t first_term;  // How many terms of each output come before the slab.
};

class Reduction {
 public:
  Reduction() = default;

  // `axes` are in [0, rank), in any order.
  Reduction(std::span<const int64_t> shape, std::span<const int64_t> axes);

  int64_t outputs() const { return kept_.steps(); }
  int64_t terms() const { return reduced_.steps(); }  // Of each output.

  // `fold(slab, partials)` sets one Partial for each output of the slab.
  // `combine` joins two Totals, and `finish` turns a Total into an output.
  template <typename Partial, typename Total, typename Out, typename Fold,
            typename Combine, typename Finish>
  void Run(Out* output, ThreadPool& pool, Total identity, Fold fold,
           Combine combine, Finish finish) const;

 private:
  // With few outputs, threads share the work by taking parts of the terms.
  static constexpr int64_t kFewOutputs = 64;
  static constexpr int64_t kMaxParts = 32;

  // One part of the terms of some consecutive outputs.
  struct Tile {
    int64_t first_output;
    int64_t outputs;
    int64_t offset;
    int64_t part;
  };

  void ForEachTile(ThreadPool& pool,
                   FunctionRef<void(const Tile&)> visit) const;
  void ForEachSlab(const Tile& tile,
                   FunctionRef<void(const Slab&)> visit) const;

  LoopNest kept_;
  LoopNest reduced_;
  int64_t parts_ = 1;
};

template <typename Partial, typename Total, typename Out, typename Fold,
          typename Combine, typename Finish>
void Reduction::Run(Out* output, ThreadPool& pool, Total identity, Fold fold,
                    Combine combine, Finish finish) const {
  Total parts[kMaxParts][kFewOutputs];
  ForEachTile(pool, [&](const Tile& tile) {
    Total totals[Slab::kMaxOutputs];
    std::fill_n(totals, tile.outputs, identity);
    ForEachSlab(tile, [&](const Slab& slab) {
      Partial partials[Slab::kMaxOutputs];
      fold(slab, partials);
      std::transform(totals, totals + slab.outputs, partials, totals, combine);
    });
    if (parts_ > 1) {
      std::copy_n(totals, tile.outputs, parts[tile.part] + tile.first_output);
    } else {
      std::transform(totals, totals + tile.outputs, output + tile.first_output,
                     finish);
    }
  });
  if (parts_ == 1) return;
  for (int64_t i = 0; i < outputs(); ++i) {
    Total total = identity;
    for (int64_t part = 0; part < parts_; ++part)
      total = combine(total, parts[part][i]);
    output[i] = finish(total);
  }
}

// Folds a slab with scalar functions.
template <typename In, typename Total, typename Term, typename Combine>
void FoldSlab(const Slab slab, const In* input, Total* partials, Total identity,
              Term term, Combine combine) {
  input += slab.offset;
  if (slab.term_stride == 1) {
    for (int64_t i = 0; i < slab.outputs; ++i) {
      const In* terms = input + i * slab.output_stride;
      Total total = identity;
      for (int64_t t = 0; t < slab.terms; ++t)
        total = combine(total, term(terms[t]));
      partials[i] = total;
    }
    return;
  }
  std::fill_n(partials, slab.outputs, identity);
  for (int64_t t = 0; t < slab.terms; ++t) {
    const In* row = input + t * slab.term_stride;
    for (int64_t i = 0; i < slab.outputs; ++i)
      partials[i] = combine(partials[i], term(row[i]));
  }
}

// Any reduction of any type: each output is `finish` of its `term(element)`s,
// joined in their order by the associative `combine`.
template <typename In, typename Out, typename Total, typename Term,
          typename Combine, typename Finish>
void Reduce(const Reduction& plan, const In* input, Out* output,
            ThreadPool& pool, Total identity, Term term, Combine combine,
            Finish finish) {
  const auto fold = [&](const Slab& slab, Total* partials) {
    FoldSlab(slab, input, partials, identity, term, combine);
  };
  plan.Run<Total>(output, pool, identity, fold, combine, finish);
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_REDUCTION_H_
