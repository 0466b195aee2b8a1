// The plan of a reduction over any set of axes. It depends on the shape alone,
// so results repeat from run to run.

#ifndef TENON_OPS_CUDA_REDUCTION_H_
#define TENON_OPS_CUDA_REDUCTION_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cuda/nest.h"

namespace tenon::cuda {

struct Reduction {
  // The largest total that the scratch space has room for.
  static constexpr size_t kTotalBytes = 16;

  // `axes` are in [0, rank), in any order.
  Reduction(std::span<const int64_t> shape, std::span<const int64_t> axes);

  Nest kept;
  Nest reduced;
  int64_t outputs;
  int64_t terms;  // Of each output.
  // The threads of a block that share an output: a power of two.
  int lanes;
  // Whether those are neighbours. Otherwise neighbours take neighbouring
  // outputs.
  bool lanes_adjoin;
  // With few outputs, several blocks share each, and leave their totals in
  // scratch space.
  int64_t parts = 1;
  size_t scratch_bytes = 0;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_REDUCTION_H_
