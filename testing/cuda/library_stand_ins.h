// cuBLASLt and cuDNN without a GPU. The real libraries make and check every
// descriptor that they can without one. The stand-ins choose algorithms, and
// compute on the host from what the descriptors say.
//
// A test that links this has dlopen and dlsym wrapped.

#ifndef TENON_TESTING_CUDA_LIBRARY_STAND_INS_H_
#define TENON_TESTING_CUDA_LIBRARY_STAND_INS_H_

#include <cublasLt.h>
#include <cudnn.h>

#include <string_view>
#include <vector>

namespace tenon::cuda {

// What a test has the stand-ins do, and what they saw.

struct CublasScript {
  cublasStatus_t search = CUBLAS_STATUS_SUCCESS;
  cublasStatus_t search_with_epilogue = CUBLAS_STATUS_SUCCESS;
  cublasStatus_t multiply = CUBLAS_STATUS_SUCCESS;

  cublasComputeType_t seen_compute = {};
};

struct CudnnScript {
  struct Engine {
    std::vector<cudnnBackendNumericalNote_t> numerics;
    std::vector<cudnnBackendBehaviorNote_t> behaviors;
    cudnnStatus_t plan = CUDNN_STATUS_SUCCESS;
  };

  // As the heuristics rank them.
  std::vector<Engine> engines = {{{CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP}}};
  cudnnStatus_t fused_graph = CUDNN_STATUS_SUCCESS;
  cudnnStatus_t execute = CUDNN_STATUS_SUCCESS;

  int seen_engine = -1;
};

inline CublasScript cublas_script;
inline CudnnScript cudnn_script;

// The function that dlsym gives in place of `real`, or that itself.
void* CublasStandIn(std::string_view name, void* real);
void* CudnnStandIn(std::string_view name, void* real);

// A function of a real library that has been opened.
void* RealFunction(const char* name);

#define TENON_REAL(function) \
  reinterpret_cast<decltype(function)*>(RealFunction(#function))

}  // namespace tenon::cuda

#endif  // TENON_TESTING_CUDA_LIBRARY_STAND_INS_H_
