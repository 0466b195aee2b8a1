// Products of one vector with a matrix that is read where it lies, on one
// thread. They serve the state of linear attention, for which packing the
// matrix would cost more than the product.

#ifndef TENON_OPS_CPU_ATTENTION_VECTOR_PRODUCT_H_
#define TENON_OPS_CPU_ATTENTION_VECTOR_PRODUCT_H_

#include <cstdint>

namespace tenon::cpu {

template <typename T>
struct MatrixView {
  T* data;
  int64_t rows;
  int64_t columns;
  int64_t stride;  // From row to row.
};

// output = scale * sum(weights[i] * row i)
void CombineRows(MatrixView<const float> matrix, const float* weights,
                 float scale, float* output);

// row i = factors[i] * row i + weights[i] * vector
void UpdateRows(MatrixView<float> matrix, const float* factors,
                const float* weights, const float* vector);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_VECTOR_PRODUCT_H_
