// Matrix products by cuBLASLt.

#include <cublasLt.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "ops/cuda/libraries.h"
#include "ops/cuda/shared_library.h"

namespace tenon::cuda {
namespace {

// What NVIDIA advises for Hopper. A plan asks only for what its algorithm uses.
constexpr uint64_t kMostWorkspaceBytes = uint64_t{32} << 20;

struct Cublas {
  SharedLibrary library{"libcublasLt.so.13"};
  TENON_IMPORT(create, cublasLtCreate);
  TENON_IMPORT(get_status_string, cublasLtGetStatusString);
  TENON_IMPORT(matmul_desc_create, cublasLtMatmulDescCreate);
  TENON_IMPORT(matmul_desc_destroy, cublasLtMatmulDescDestroy);
  TENON_IMPORT(matmul_desc_set_attribute, cublasLtMatmulDescSetAttribute);
  TENON_IMPORT(matrix_layout_create, cublasLtMatrixLayoutCreate);
  TENON_IMPORT(matrix_layout_destroy, cublasLtMatrixLayoutDestroy);
  TENON_IMPORT(matrix_layout_set_attribute, cublasLtMatrixLayoutSetAttribute);
  TENON_IMPORT(matmul_preference_create, cublasLtMatmulPreferenceCreate);
  TENON_IMPORT(matmul_preference_destroy, cublasLtMatmulPreferenceDestroy);
  TENON_IMPORT(matmul_preference_set_attribute,
               cublasLtMatmulPreferenceSetAttribute);
  TENON_IMPORT(matmul_algo_get_heuristic, cublasLtMatmulAlgoGetHeuristic);
  TENON_IMPORT(matmul, cublasLtMatmul);

  Status Check(cublasStatus_t result) const {
    if (result == CUBLAS_STATUS_SUCCESS) return Ok();
    return {result == CUBLAS_STATUS_ALLOC_FAILED ? StatusCode::kOutOfMemory
                                                 : StatusCode::kInternal,
            StrCat("cuBLASLt failed: ", get_status_string(result))};
  }

  // One handle serves all threads.
  cublasLtHandle_t handle = nullptr;
  Status status =
      library.status().ok() ? Check(create(&handle)) : library.status();
};

const Cublas& Api() {
  static const auto* const cublas = new Cublas;
  return *cublas;
}

cudaDataType_t DataType(ElementType type) {
  return type == ElementType::kFloat16    ? CUDA_R_16F
         : type == ElementType::kBFloat16 ? CUDA_R_16BF
         : type == ElementType::kFloat64  ? CUDA_R_64F
                                          : CUDA_R_32F;
}

// Each attribute has a type of its own, which the library knows only by its
// size.
template <typename Setter, typename Object, typename Attribute, typename Value>
Status Set(Setter setter, Object object, Attribute attribute, Value value) {
  return Api().Check(setter(object, attribute, &value, sizeof value));
}

class CublasPlan final : public LibraryPlan {
 public:
  CublasPlan(const ColumnMajorProduct& product, Fusion fusion,
             const LibraryStream& stream)
      : product_(product), stream_(static_cast<cudaStream_t>(stream.handle)) {
    library = "cuBLASLt";
    fused = fusion;
  }

  ~CublasPlan() override {
    if (preference_ != nullptr) Api().matmul_preference_destroy(preference_);
    if (operation_ != nullptr) Api().matmul_desc_destroy(operation_);
    for (const cublasLtMatrixLayout_t layout : {first_, second_, output_}) {
      if (layout != nullptr) Api().matrix_layout_destroy(layout);
    }
  }

  // Returns whether the library has an algorithm.
  Result<bool> Create(bool tf32) {
    TENON_TRY(DescribeOperation(tf32));
    TENON_TRY(DescribeMatrix(product_.first, product_.m, product_.k, first_));
    TENON_TRY(DescribeMatrix(product_.second, product_.k, product_.n, second_));
    TENON_TRY(DescribeMatrix(product_.output, product_.m, product_.n, output_));
    TENON_TRY(DescribePreference());
    int found = 0;
    const cublasStatus_t result = Api().matmul_algo_get_heuristic(
        Api().handle, operation_, first_, second_, output_, output_,
        preference_, 1, &choice_, &found);
    if (result == CUBLAS_STATUS_NOT_SUPPORTED) return false;
    TENON_TRY(Api().Check(result));
    workspace_bytes = choice_.workspaceSize;
    return found > 0;
  }

  Result<bool> Run(const LibraryOperands& operands,
                   void* workspace) const override {
    if (fused.bias)
      TENON_TRY(Set(Api().matmul_desc_set_attribute, operation_,
                    CUBLASLT_MATMUL_DESC_BIAS_POINTER, operands.bias));
    const Scalar alpha(operands.alpha, product_.type),
        beta(fused.residual ? 1 : 0, product_.type);
    const cublasStatus_t result =
        Api().matmul(Api().handle, operation_, &alpha, operands.first, first_,
                     operands.second, second_, &beta,
                     fused.residual ? operands.residual : operands.output,
                     output_, operands.output, output_, &choice_.algo,
                     workspace, choice_.workspaceSize, stream_);
    if (result == CUBLAS_STATUS_NOT_SUPPORTED) return false;
    TENON_TRY(Api().Check(result));
    return true;
  }

 private:
  Status DescribeOperation(bool tf32) {
    const bool is_double = product_.type == ElementType::kFloat64;
    const cublasComputeType_t compute =
        is_double ? CUBLAS_COMPUTE_64F
        : tf32 && product_.type == ElementType::kFloat32
            ? CUBLAS_COMPUTE_32F_FAST_TF32
            : CUBLAS_COMPUTE_32F;
    TENON_TRY(Api().Check(Api().matmul_desc_create(
        &operation_, compute, is_double ? CUDA_R_64F : CUDA_R_32F)));
    const auto set = [&](auto attribute, auto value) {
      return Set(Api().matmul_desc_set_attribute, operation_, attribute, value);
    };
    TENON_TRY(set(CUBLASLT_MATMUL_DESC_TRANSA,
                  product_.first.transposed ? CUBLAS_OP_T : CUBLAS_OP_N));
    TENON_TRY(set(CUBLASLT_MATMUL_DESC_TRANSB,
                  product_.second.transposed ? CUBLAS_OP_T : CUBLAS_OP_N));
    if (!fused.bias) return Ok();
    TENON_TRY(set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS));
    // The search reads only the alignment of this address.
    return set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, uintptr_t{kLibraryAlignment});
  }

  Status DescribeMatrix(const ColumnMajorProduct::Matrix& matrix, int64_t rows,
                        int64_t columns, cublasLtMatrixLayout_t& layout) const {
    if (matrix.transposed) std::swap(rows, columns);
    TENON_TRY(Api().Check(Api().matrix_layout_create(
        &layout, DataType(product_.type), rows, columns, matrix.leading)));
    TENON_TRY(Set(Api().matrix_layout_set_attribute, layout,
                  CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
                  static_cast<int32_t>(product_.batch)));
    return Set(Api().matrix_layout_set_attribute, layout,
               CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
               matrix.batch_stride);
  }

  Status DescribePreference() {
    TENON_TRY(Api().Check(Api().matmul_preference_create(&preference_)));
    const auto set = [&](auto attribute, auto value) {
      return Set(Api().matmul_preference_set_attribute, preference_, attribute,
                 value);
    };
    const auto alignment = [&](const ColumnMajorProduct::Matrix& matrix) {
      return static_cast<uint32_t>(std::gcd(
          kLibraryAlignment, std::gcd(matrix.leading, matrix.batch_stride) *
                                 SizeOf(product_.type)));
    };
    TENON_TRY(
        set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kMostWorkspaceBytes));
    // A sum that is split must not be joined in 16 bits, nor in an order that
    // varies.
    TENON_TRY(set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
                  uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE}));
    TENON_TRY(set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES,
                  alignment(product_.first)));
    TENON_TRY(set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
                  alignment(product_.second)));
    TENON_TRY(set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
                  alignment(product_.output)));
    return set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES,
               alignment(product_.output));
  }

  ColumnMajorProduct product_;
  cudaStream_t stream_;
  cublasLtMatmulDesc_t operation_ = nullptr;
  cublasLtMatrixLayout_t first_ = nullptr;
  cublasLtMatrixLayout_t second_ = nullptr;
  cublasLtMatrixLayout_t output_ = nullptr;
  cublasLtMatmulPreference_t preference_ = nullptr;
  cublasLtMatmulHeuristicResult_t choice_ = {};
};

}  // namespace

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const ColumnMajorProduct& product, LibraryStream& stream) {
  if (std::max({product.m, product.n, product.k, product.batch,
                product.first.leading, product.second.leading,
                product.output.leading}) > INT32_MAX)
    return nullptr;
  TENON_TRY(Api().status);
  // Its ReLU turns a NaN into 0.
  for (const bool bias : {true, false}) {
    if (bias && !product.fusion.bias) continue;
    auto plan = std::make_unique<CublasPlan>(
        product, Fusion{bias, product.fusion.residual}, stream);
    TENON_ASSIGN(const bool accepted, plan->Create(stream.tf32));
    if (accepted) return std::unique_ptr<LibraryPlan>(std::move(plan));
  }
  return nullptr;
}

}  // namespace tenon::cuda
