// Convolutions by cuDNN.

#include <cudnn.h>

#include <algorithm>
#include <utility>

#include "ops/cuda/libraries.h"
#include "ops/cuda/shared_library.h"
#include "ops/cuda/stream.h"

namespace tenon::cuda {
namespace {

// It takes channel-last images of every float type, and is the only one that
// fuses a bias without a ReLU.
constexpr cudnnConvolutionFwdAlgo_t kAlgorithm =
    CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;

struct Cudnn {
  SharedLibrary library{"libcudnn.so.9"};
  TENON_IMPORT(create, cudnnCreate);
  TENON_IMPORT(destroy, cudnnDestroy);
  TENON_IMPORT(set_stream, cudnnSetStream);
  TENON_IMPORT(get_error_string, cudnnGetErrorString);
  TENON_IMPORT(create_tensor_descriptor, cudnnCreateTensorDescriptor);
  TENON_IMPORT(set_tensor4d_descriptor, cudnnSetTensor4dDescriptor);
  TENON_IMPORT(destroy_tensor_descriptor, cudnnDestroyTensorDescriptor);
  TENON_IMPORT(create_filter_descriptor, cudnnCreateFilterDescriptor);
  TENON_IMPORT(set_filter4d_descriptor, cudnnSetFilter4dDescriptor);
  TENON_IMPORT(destroy_filter_descriptor, cudnnDestroyFilterDescriptor);
  TENON_IMPORT(create_convolution_descriptor, cudnnCreateConvolutionDescriptor);
  TENON_IMPORT(set_convolution2d_descriptor, cudnnSetConvolution2dDescriptor);
  TENON_IMPORT(set_convolution_group_count, cudnnSetConvolutionGroupCount);
  TENON_IMPORT(set_convolution_math_type, cudnnSetConvolutionMathType);
  TENON_IMPORT(destroy_convolution_descriptor,
               cudnnDestroyConvolutionDescriptor);
  TENON_IMPORT(create_activation_descriptor, cudnnCreateActivationDescriptor);
  TENON_IMPORT(set_activation_descriptor, cudnnSetActivationDescriptor);
  TENON_IMPORT(destroy_activation_descriptor, cudnnDestroyActivationDescriptor);
  TENON_IMPORT(get_convolution_forward_workspace_size,
               cudnnGetConvolutionForwardWorkspaceSize);
  TENON_IMPORT(convolution_forward, cudnnConvolutionForward);
  TENON_IMPORT(convolution_bias_activation_forward,
               cudnnConvolutionBiasActivationForward);
};

const Cudnn& Api() {
  static const auto* const cudnn = new Cudnn;
  return *cudnn;
}

Status Check(cudnnStatus_t result) {
  if (result == CUDNN_STATUS_SUCCESS) return Ok();
  return {result == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED
              ? StatusCode::kOutOfMemory
              : StatusCode::kInternal,
          StrCat("cuDNN failed: ", Api().get_error_string(result))};
}

// False if the library refuses the work, and an error if it fails.
Result<bool> Accepts(cudnnStatus_t result) {
  const int category = CUDNN_STATUS_CATEGORY(result);
  if (category == CUDNN_STATUS_NOT_SUPPORTED ||
      category == CUDNN_STATUS_BAD_PARAM)
    return false;
  TENON_TRY(Check(result));
  return true;
}

Result<cudnnHandle_t> HandleOf(GpuStream& stream) {
  std::shared_ptr<void>& kept = stream.libraries();
  if (kept == nullptr) {
    cudnnHandle_t handle = nullptr;
    TENON_TRY(Check(Api().create(&handle)));
    std::shared_ptr<void> owner(handle, Api().destroy);
    TENON_TRY(Check(Api().set_stream(handle, stream.handle())));
    kept = std::move(owner);
  }
  return static_cast<cudnnHandle_t>(kept.get());
}

cudnnDataType_t DataType(ElementType type) {
  return type == ElementType::kFloat16    ? CUDNN_DATA_HALF
         : type == ElementType::kBFloat16 ? CUDNN_DATA_BFLOAT16
         : type == ElementType::kFloat64  ? CUDNN_DATA_DOUBLE
                                          : CUDNN_DATA_FLOAT;
}

class CudnnPlan final : public LibraryPlan {
 public:
  CudnnPlan(const PlanarConvolution& work, cudnnHandle_t handle)
      : work_(work), handle_(handle) {}

  ~CudnnPlan() override {
    for (const cudnnTensorDescriptor_t tensor : {x_, y_, bias_}) {
      if (tensor != nullptr) Api().destroy_tensor_descriptor(tensor);
    }
    if (filters_ != nullptr) Api().destroy_filter_descriptor(filters_);
    if (convolution_ != nullptr)
      Api().destroy_convolution_descriptor(convolution_);
    if (activation_ != nullptr)
      Api().destroy_activation_descriptor(activation_);
  }

  // Returns whether the library accepts it.
  Result<bool> Create(bool tf32) {
    const auto& [type, images, height, width, groups, filters, channels,
                 fusion] = work_;
    TENON_TRY(DescribeTensor(images, groups * channels, height.input,
                             width.input, x_));
    TENON_TRY(DescribeTensor(images, groups * filters, height.output,
                             width.output, y_));
    TENON_TRY(DescribeTensor(1, groups * filters, 1, 1, bias_));
    TENON_TRY(Check(Api().create_filter_descriptor(&filters_)));
    TENON_TRY(Check(Api().set_filter4d_descriptor(
        filters_, DataType(type), CUDNN_TENSOR_NHWC, groups * filters, channels,
        height.kernel, width.kernel)));
    TENON_TRY(Check(Api().create_convolution_descriptor(&convolution_)));
    TENON_TRY(Check(Api().set_convolution2d_descriptor(
        convolution_, height.pad_begin, width.pad_begin, height.stride,
        width.stride, height.dilation, width.dilation, CUDNN_CROSS_CORRELATION,
        type == ElementType::kFloat64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT)));
    TENON_TRY(Check(Api().set_convolution_group_count(convolution_, groups)));
    // The default allows TF32.
    const cudnnMathType_t math = SizeOf(type) == 2 ? CUDNN_TENSOR_OP_MATH
                                 : tf32            ? CUDNN_DEFAULT_MATH
                                                   : CUDNN_FMA_MATH;
    TENON_TRY(Check(Api().set_convolution_math_type(convolution_, math)));
    TENON_TRY(Check(Api().create_activation_descriptor(&activation_)));
    TENON_TRY(Check(Api().set_activation_descriptor(
        activation_, CUDNN_ACTIVATION_IDENTITY, CUDNN_PROPAGATE_NAN, 0)));
    return Accepts(Api().get_convolution_forward_workspace_size(
        handle_, x_, filters_, convolution_, y_, kAlgorithm,
        &workspace_bytes_));
  }

  size_t workspace_bytes() const override { return workspace_bytes_; }

  Result<Done> Run(const LibraryOperands& operands, void* workspace,
                   Stream& /*stream*/) const override {
    const Scalar one(1, work_.type), zero(0, work_.type);
    const bool adds = work_.fusion.residual;
    if (work_.fusion.bias) {
      TENON_ASSIGN(const bool fused,
                   Accepts(Api().convolution_bias_activation_forward(
                       handle_, &one, x_, operands.first, filters_,
                       operands.second, convolution_, kAlgorithm, workspace,
                       workspace_bytes_, adds ? &one : &zero, y_,
                       adds ? operands.residual : operands.output, bias_,
                       operands.bias, activation_, y_, operands.output)));
      if (fused) return Done::kFusion;
    }
    TENON_ASSIGN(const bool summed,
                 Accepts(Api().convolution_forward(
                     handle_, &one, x_, operands.first, filters_,
                     operands.second, convolution_, kAlgorithm, workspace,
                     workspace_bytes_, &zero, y_, operands.output)));
    return summed ? Done::kSums : Done::kNothing;
  }

 private:
  Status DescribeTensor(int images, int channels, int height, int width,
                        cudnnTensorDescriptor_t& tensor) const {
    TENON_TRY(Check(Api().create_tensor_descriptor(&tensor)));
    return Check(Api().set_tensor4d_descriptor(tensor, CUDNN_TENSOR_NHWC,
                                               DataType(work_.type), images,
                                               channels, height, width));
  }

  PlanarConvolution work_;
  cudnnHandle_t handle_;
  cudnnTensorDescriptor_t x_ = nullptr;
  cudnnTensorDescriptor_t y_ = nullptr;
  cudnnTensorDescriptor_t bias_ = nullptr;
  cudnnFilterDescriptor_t filters_ = nullptr;
  cudnnConvolutionDescriptor_t convolution_ = nullptr;
  cudnnActivationDescriptor_t activation_ = nullptr;
  size_t workspace_bytes_ = 0;
};

// This interface counts elements and distances in 32 bits.
bool FitsIntegers(const PlanarConvolution& work) {
  const auto& [type, images, height, width, groups, filters, channels, fusion] =
      work;
  return std::max({images * height.input * width.input * groups * channels,
                   images * height.output * width.output * groups * filters,
                   groups * filters * height.kernel * width.kernel * channels,
                   height.stride, width.stride, height.dilation, width.dilation,
                   height.pad_begin, width.pad_begin}) <= INT32_MAX;
}

}  // namespace

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const PlanarConvolution& convolution, Stream& stream) {
  if (!FitsIntegers(convolution)) return nullptr;
  TENON_TRY(Api().library.status());
  GpuStream& gpu = GpuStream::Of(stream);
  TENON_ASSIGN(const cudnnHandle_t handle, HandleOf(gpu));
  auto plan = std::make_unique<CudnnPlan>(convolution, handle);
  TENON_ASSIGN(const bool accepted, plan->Create(gpu.tf32()));
  if (!accepted) return nullptr;
  return std::unique_ptr<LibraryPlan>(std::move(plan));
}

}  // namespace tenon::cuda
