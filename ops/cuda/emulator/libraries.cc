// Plain loops in place of cuBLASLt and cuDNN. They test what Tenon asks of the
// libraries, and library_calls_test.cc the calls that ask it.

#include "ops/cuda/libraries.h"

#include <cuda_runtime.h>

#include <cstring>

#include "ops/cuda/emulator/plain_loops.h"

namespace tenon::cuda {
namespace {

template <typename Work>
class PlainPlan final : public LibraryPlan {
 public:
  PlainPlan(std::string_view name, const Work& work, Fusion fusion,
            const LibraryStream& stream)
      : work_(work), stream_(static_cast<cudaStream_t>(stream.handle)) {
    library = name;
    fused = work_.fusion = fusion;
    workspace_bytes = kWorkspaceBytes;
  }

  Result<bool> Run(const LibraryOperands& operands,
                   void* workspace) const override {
    if (reinterpret_cast<uintptr_t>(workspace) % kWorkspaceAlignment != 0)
      return Internal("the workspace is not aligned");
    const auto compute = [work = work_, operands, workspace] {
      std::memset(workspace, 0xFF, kWorkspaceBytes);
      ComputePlainly(work, operands);
    };
    if (emulator::QueueKernel({.stream = stream_},
                              emulator::CommandFor(compute)) != cudaSuccess)
      return Internal("cannot queue the library's work");
    return true;
  }

 private:
  static constexpr size_t kWorkspaceBytes = 1000;

  Work work_;
  cudaStream_t stream_;
};

}  // namespace

// Both refuse float64, so that large cases also reach Tenon's own kernels, and
// fuse little in bfloat16, so that they reach the pass for the epilogue.

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const ColumnMajorProduct& product, LibraryStream& stream) {
  const auto spans = [](const ColumnMajorProduct::Matrix& matrix, int64_t rows,
                        int64_t columns) {
    return matrix.leading >= (matrix.transposed ? columns : rows);
  };
  if (!spans(product.first, product.m, product.k) ||
      !spans(product.second, product.k, product.n) ||
      !spans(product.output, product.m, product.n) || product.output.transposed)
    return Internal("BLAS does not take these layouts");
  if (product.type == ElementType::kFloat64) return nullptr;
  const Fusion fusion = {
      product.fusion.bias && product.type != ElementType::kBFloat16,
      product.fusion.residual};
  return std::make_unique<PlainPlan<ColumnMajorProduct>>("cuBLASLt", product,
                                                         fusion, stream);
}

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const NhwcConvolution& convolution, LibraryStream& stream) {
  for (int i = 0; i < convolution.rank; ++i) {
    const int64_t room =
        convolution.inputs[i] + convolution.pads_before[i] +
        convolution.pads_after[i] -
        (convolution.kernels[i] - 1) * convolution.dilations[i] - 1;
    if (room < 0 || room / convolution.strides[i] + 1 != convolution.outputs[i])
      return Internal("cuDNN would give the output another shape");
  }
  if (convolution.type == ElementType::kFloat64) return nullptr;
  const bool fuses = convolution.fusion.bias && !convolution.transposed &&
                     convolution.type != ElementType::kBFloat16;
  return std::make_unique<PlainPlan<NhwcConvolution>>(
      "cuDNN", convolution, fuses ? convolution.fusion : Fusion(), stream);
}

}  // namespace tenon::cuda
