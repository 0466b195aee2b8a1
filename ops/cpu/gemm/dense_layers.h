// Float32 products with packed weights that take in a neighbouring step, so
// that what lies between is never written out whole.

#ifndef TENON_OPS_CPU_GEMM_DENSE_LAYERS_H_
#define TENON_OPS_CPU_GEMM_DENSE_LAYERS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include "ops/shared/epilogue.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Dense and row-major.
struct Rows {
  const float* data;
  int64_t count;
  int64_t depth;
};

struct DenseLayer {
  const float* panels;  // Of a PackedMatrix.
  int64_t columns;
  float* output;
  Epilogue<float> epilogue;
};

// The scratch space that the last three need, for rows of `depth` in all.
size_t DenseScratchBytes(int64_t depth, int threads);

// Several layers of one input, shared among the threads as one product.
void MultiplyForked(const Rows& x, std::span<const DenseLayer> layers,
                    ThreadPool& pool);

// Leaves in the gate's output its product with that of `other`, which is not
// stored.
void MultiplyGated(const Rows& x, const DenseLayer& gate,
                   const DenseLayer& other, std::byte* scratch,
                   ThreadPool& pool);

// Each row is those of `pieces`, one after another. None has a depth of 0.
void MultiplyJoined(std::span<const Rows> pieces, const DenseLayer& layer,
                    std::byte* scratch, ThreadPool& pool);

// Each row of `scales` multiplies an equal share of the rows of `x` first.
void MultiplyScaled(const Rows& x, const Rows& scales, const DenseLayer& layer,
                    std::byte* scratch, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_DENSE_LAYERS_H_
