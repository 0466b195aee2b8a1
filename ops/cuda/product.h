// Matrix products of floats, alone or in batches:
//
//   c = activation(alpha * a * b + bias + residual)

#ifndef TENON_OPS_CUDA_PRODUCT_H_
#define TENON_OPS_CUDA_PRODUCT_H_

#include <cstddef>

#include "ops/cuda/library_call.h"
#include "ops/cuda/nest.h"
#include "ops/shared/epilogue.h"
#include "ops/shared/gemm_shape.h"

namespace tenon::cuda {

template <typename T>
class MatrixProducts {
 public:
  // With a fusion or an activation there is no batch, and C is dense.
  static Result<MatrixProducts> Create(const GemmShape& shape, Stream& stream,
                                       Fusion fusion = {});

  Status Run(const T* a, const T* b, T* c, float alpha,
             const Epilogue<T>& epilogue, std::byte* scratch,
             Stream& stream) const;

  size_t scratch_bytes = 0;

 private:
  GemmShape shape_;
  Nest batch_;  // With the strides of A, B and C.
  // The library takes one loop of the batch, and is called for each step of
  // the others.
  LibraryCall library_;
  Nest calls_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_PRODUCT_H_
