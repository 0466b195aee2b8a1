#include "ops/cuda/library_call.h"

#include "ops/cuda/map.h"
#include "ops/cuda/tiled_product.h"

namespace tenon::cuda {
namespace {

template <typename T>
Status FinishInPlace(const Epilogue<T>& epilogue, T* output, int64_t count,
                     Stream& stream) {
  const Activation activation = epilogue.activation;
  if (epilogue.bias != nullptr || epilogue.residual != nullptr) {
    return ForEach(stream, count, [=] __device__(int64_t i) {
      const int64_t row = i / epilogue.residual_stride;
      output[i] = Finish(epilogue, Widen(output[i]), row,
                         i - row * epilogue.residual_stride);
    });
  }
  if (activation.kind == Activation::Kind::kNone) return Ok();
  Nest dense;
  dense.Append({count, {1}});
  return Map(
      stream, dense,
      [=] __device__(Wide<T> x) { return scalar::Activate(activation, x); },
      output, static_cast<const T*>(output));
}

}  // namespace

template <typename T>
Result<bool> LibraryCall::Run(const T* first, const T* second, T* output,
                              int64_t count, double alpha,
                              const Epilogue<T>& epilogue, std::byte* scratch,
                              Stream& stream) const {
  if (plan == nullptr) return false;
  for (const T* operand : {first, second, static_cast<const T*>(output),
                           epilogue.bias, epilogue.residual}) {
    if (reinterpret_cast<uintptr_t>(operand) % kLibraryAlignment != 0)
      return false;
  }
  void* workspace = scratch;
  size_t space = scratch_bytes();
  std::align(kWorkspaceAlignment, plan->workspace_bytes(), workspace, space);
  const LibraryOperands operands = {
      first, second, epilogue.bias, epilogue.residual, output, alpha};
  TENON_ASSIGN(const Done done, plan->Run(operands, workspace, stream));
  if (done == Done::kNothing) return false;
  Epilogue<T> rest = epilogue;
  if (done == Done::kFusion) rest.bias = rest.residual = nullptr;
  TENON_TRY(FinishInPlace(rest, output, count, stream));
  return true;
}

template Result<bool> LibraryCall::Run(const Float16*, const Float16*, Float16*,
                                       int64_t, double,
                                       const Epilogue<Float16>&, std::byte*,
                                       Stream&) const;
template Result<bool> LibraryCall::Run(const BFloat16*, const BFloat16*,
                                       BFloat16*, int64_t, double,
                                       const Epilogue<BFloat16>&, std::byte*,
                                       Stream&) const;
template Result<bool> LibraryCall::Run(const float*, const float*, float*,
                                       int64_t, double, const Epilogue<float>&,
                                       std::byte*, Stream&) const;
template Result<bool> LibraryCall::Run(const double*, const double*, double*,
                                       int64_t, double, const Epilogue<double>&,
                                       std::byte*, Stream&) const;

}  // namespace tenon::cuda
