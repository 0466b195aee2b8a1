#include <cstdlib>
#include <utility>

#include "ops/cuda/emulator/plain_loops.h"
#include "testing/cuda/library_stand_ins.h"

namespace tenon::cuda {
namespace {

// The real library refuses a size that is not the attribute's.
template <typename Value, typename Getter, typename Object, typename Name>
Value Get(Getter getter, Object object, Name name) {
  Value value = {};
  size_t written = 0;
  if (getter(object, name, &value, sizeof value, &written) !=
      CUBLAS_STATUS_SUCCESS)
    std::abort();
  return value;
}

template <typename Value>
Value Of(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t name) {
  return Get<Value>(TENON_REAL(cublasLtMatmulDescGetAttribute), operation,
                    name);
}

struct Layout {
  Layout(cublasLtMatrixLayout_t layout, bool transposed) {
    const auto get = [&]<typename Value>(Value, auto name) {
      return Get<Value>(TENON_REAL(cublasLtMatrixLayoutGetAttribute), layout,
                        name);
    };
    const auto stored = get(cudaDataType_t{}, CUBLASLT_MATRIX_LAYOUT_TYPE);
    type = stored == CUDA_R_16F    ? ElementType::kFloat16
           : stored == CUDA_R_16BF ? ElementType::kBFloat16
           : stored == CUDA_R_64F  ? ElementType::kFloat64
                                   : ElementType::kFloat32;
    rows = get(int64_t{}, CUBLASLT_MATRIX_LAYOUT_ROWS);
    columns = get(int64_t{}, CUBLASLT_MATRIX_LAYOUT_COLS);
    batch = get(int32_t{}, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
    matrix = {transposed, get(int64_t{}, CUBLASLT_MATRIX_LAYOUT_LD),
              get(int64_t{}, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)};
    if (transposed) std::swap(rows, columns);
  }

  ElementType type;
  int64_t rows;
  int64_t columns;
  int64_t batch;
  ColumnMajorProduct::Matrix matrix;
};

bool HasBias(cublasLtMatmulDesc_t operation) {
  return Of<uint32_t>(operation, CUBLASLT_MATMUL_DESC_EPILOGUE) ==
         CUBLASLT_EPILOGUE_BIAS;
}

cublasStatus_t Create(cublasLtHandle_t* /*handle*/) {
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t Search(cublasLtHandle_t, cublasLtMatmulDesc_t operation,
                      cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                      cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                      cublasLtMatmulPreference_t, int,
                      cublasLtMatmulHeuristicResult_t* /*results*/,
                      int* found) {
  *found = 1;
  return HasBias(operation) ? cublas_script.search_with_epilogue
                            : cublas_script.search;
}

cublasStatus_t Multiply(cublasLtHandle_t, cublasLtMatmulDesc_t operation,
                        const void* alpha, const void* a,
                        cublasLtMatrixLayout_t a_layout, const void* b,
                        cublasLtMatrixLayout_t b_layout, const void* beta,
                        const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                        cublasLtMatrixLayout_t d_layout,
                        const cublasLtMatmulAlgo_t*, void*, size_t,
                        cudaStream_t) {
  if (cublas_script.multiply != CUBLAS_STATUS_SUCCESS)
    return cublas_script.multiply;
  const auto turns = [&](cublasLtMatmulDescAttributes_t name) {
    return Of<cublasOperation_t>(operation, name) == CUBLAS_OP_T;
  };
  const Layout first(a_layout, turns(CUBLASLT_MATMUL_DESC_TRANSA)),
      second(b_layout, turns(CUBLASLT_MATMUL_DESC_TRANSB)),
      output(d_layout, false);
  if (first.columns != second.rows || first.rows != output.rows ||
      second.columns != output.columns || first.batch != output.batch ||
      second.batch != output.batch || c_layout != d_layout)
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto scalar = [&](const void* factor) -> double {
    if (Of<cudaDataType_t>(operation, CUBLASLT_MATMUL_DESC_SCALE_TYPE) ==
        CUDA_R_64F)
      return *static_cast<const double*>(factor);
    return *static_cast<const float*>(factor);
  };
  cublas_script.seen_compute =
      Of<cublasComputeType_t>(operation, CUBLASLT_MATMUL_DESC_COMPUTE_TYPE);
  ComputePlainly(
      ColumnMajorProduct{output.type,
                         output.rows,
                         output.columns,
                         first.columns,
                         output.batch,
                         first.matrix,
                         second.matrix,
                         output.matrix,
                         {HasBias(operation), scalar(beta) == 1}},
      {a, b, Of<const void*>(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER), c,
       d, scalar(alpha)});
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

void* CublasStandIn(std::string_view name, void* real) {
  if (name == "cublasLtCreate") return reinterpret_cast<void*>(Create);
  if (name == "cublasLtMatmulAlgoGetHeuristic")
    return reinterpret_cast<void*>(Search);
  return name == "cublasLtMatmul" ? reinterpret_cast<void*>(Multiply) : real;
}

}  // namespace tenon::cuda
