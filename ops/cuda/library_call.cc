#include "ops/cuda/library_call.h"

#include <map>
#include <utility>
#include <variant>

#include "ops/cuda/finish.h"
#include "ops/cuda/recording.h"
#include "ops/cuda/stream.h"
#include "runtime/path_log.h"

namespace tenon::cuda {
namespace {

using Work = std::variant<ColumnMajorProduct, NhwcConvolution>;

struct StreamPlans {
  // Inputs of ever new shapes must not fill the memory with plans.
  static constexpr size_t kMostPlans = 2048;

  LibraryStream stream;
  std::map<Work, std::shared_ptr<const LibraryPlan>> plans;
};

Result<std::shared_ptr<const LibraryPlan>> FindOrPlan(const Work& work,
                                                      Stream& stream) {
  GpuStream& gpu = GpuStream::Of(stream);
  if (gpu.libraries() == nullptr)
    gpu.libraries() =
        std::make_shared<StreamPlans>(StreamPlans{{gpu.handle(), gpu.tf32()}});
  StreamPlans& kept = *static_cast<StreamPlans*>(gpu.libraries().get());
  if (const auto found = kept.plans.find(work); found != kept.plans.end())
    return found->second;
  const auto plan = [&](const auto& each) {
    return PlanWithLibrary(each, kept.stream);
  };
  TENON_ASSIGN(std::unique_ptr<LibraryPlan> made, std::visit(plan, work));
  if (kept.plans.size() >= StreamPlans::kMostPlans) kept.plans.clear();
  return kept.plans[work] = std::move(made);
}

}  // namespace

Status LibraryCall::Plan(const ColumnMajorProduct& product, Stream& stream) {
  TENON_ASSIGN(plan_, FindOrPlan(product, stream));
  is_refused_ = plan_ == nullptr;
  return Ok();
}

Status LibraryCall::Plan(const NhwcConvolution& convolution, Stream& stream) {
  TENON_ASSIGN(plan_, FindOrPlan(convolution, stream));
  is_refused_ = plan_ == nullptr;
  return Ok();
}

Result<bool> LibraryCall::Call(const LibraryOperands& operands,
                               std::byte* scratch) const {
  if (is_refused_) NotePath("the library refused");
  if (plan_ == nullptr) return false;
  for (const void* operand :
       {operands.first, operands.second, operands.bias, operands.residual,
        static_cast<const void*>(operands.output)}) {
    if (reinterpret_cast<uintptr_t>(operand) % kLibraryAlignment != 0) {
      NotePath("not aligned for the library");
      return false;
    }
  }
  KeepWithCapture(plan_);
  void* workspace = plan_->workspace_bytes > 0 ? scratch : nullptr;
  size_t space = scratch_bytes();
  std::align(kWorkspaceAlignment, plan_->workspace_bytes, workspace, space);
  TENON_ASSIGN(const bool done, plan_->Run(operands, workspace));
  NotePath(done ? plan_->library : "the library refused");
  return done;
}

template <typename T>
Result<bool> LibraryCall::Run(const T* first, const T* second, T* output,
                              int64_t rows, int64_t columns, double alpha,
                              const Epilogue<T>& epilogue, std::byte* scratch,
                              Stream& stream) const {
  const Fusion fusion = fused();
  TENON_ASSIGN(
      const bool done,
      Call({first, second, fusion.bias ? epilogue.bias : nullptr,
            fusion.residual ? epilogue.residual : nullptr, output, alpha},
           scratch));
  if (!done) return false;
  Epilogue<T> rest = epilogue;
  if (fusion.bias) rest.bias = nullptr;
  if (fusion.residual) rest.residual = nullptr;
  if (fusion.relu) rest.activation = {};
  const Finishing<T> in_place = {output, columns, rest, output, columns};
  TENON_TRY(FinishRows<T>({&in_place, 1}, rows, stream));
  return true;
}

template Result<bool> LibraryCall::Run(const Float16*, const Float16*, Float16*,
                                       int64_t, int64_t, double,
                                       const Epilogue<Float16>&, std::byte*,
                                       Stream&) const;
template Result<bool> LibraryCall::Run(const BFloat16*, const BFloat16*,
                                       BFloat16*, int64_t, int64_t, double,
                                       const Epilogue<BFloat16>&, std::byte*,
                                       Stream&) const;
template Result<bool> LibraryCall::Run(const float*, const float*, float*,
                                       int64_t, int64_t, double,
                                       const Epilogue<float>&, std::byte*,
                                       Stream&) const;
template Result<bool> LibraryCall::Run(const double*, const double*, double*,
                                       int64_t, int64_t, double,
                                       const Epilogue<double>&, std::byte*,
                                       Stream&) const;

}  // namespace tenon::cuda
