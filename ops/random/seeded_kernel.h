// The part of a random operator's kernel that holds its node's sequence.

#ifndef TENON_OPS_RANDOM_SEEDED_KERNEL_H_
#define TENON_OPS_RANDOM_SEEDED_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/random/random_source.h"

namespace tenon::ops {

template <typename O>
struct SeededKernel {
  Status Create(const Setup<O>& setup) { return source.Seed(setup.op.seed); }

  RandomSource source;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_SEEDED_KERNEL_H_
