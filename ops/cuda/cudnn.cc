// Convolutions by cuDNN's graph API, with the engine that its heuristics rank
// first among those that keep Tenon's promises.

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "ops/cuda/cudnn_backend.h"
#include "ops/cuda/libraries.h"

namespace tenon::cuda {
namespace {

using cudnn::Descriptor;
using Axes = NhwcConvolution::Axes;

// The tensors of a graph. Those from kVirtual on are never stored.
enum Uid : uint8_t {
  kFirst = 1,
  kWeights,
  kOutput,
  kBias,
  kResidual,
  kVirtual
};

constexpr size_t kMostEngines = 48;
constexpr int64_t kMostWorkspaceBytes = int64_t{1} << 30;

cudnnDataType_t DataType(ElementType type) {
  return type == ElementType::kFloat16    ? CUDNN_DATA_HALF
         : type == ElementType::kBFloat16 ? CUDNN_DATA_BFLOAT16
         : type == ElementType::kFloat64  ? CUDNN_DATA_DOUBLE
                                          : CUDNN_DATA_FLOAT;
}

// The operations of one convolution and its fused steps.
class GraphBuilder {
 public:
  explicit GraphBuilder(const NhwcConvolution& work)
      : work_(work),
        sum_type_(work.type == ElementType::kFloat64 ? CUDNN_DATA_DOUBLE
                                                     : CUDNN_DATA_FLOAT) {}

  // The residual comes before the bias, as the precompiled engines have it.
  Descriptor Build(Fusion fusion, void* handle) && {
    steps_left_ = int{fusion.residual} + int{fusion.bias} + int{fusion.relu};
    AddConvolution();
    if (fusion.residual) AddStep(CUDNN_POINTWISE_ADD, Output(kResidual));
    if (fusion.bias)
      AddStep(CUDNN_POINTWISE_ADD,
              Tensor(kBias, 1, {1, 1, 1}, OutputChannels()));
    if (fusion.relu) AddStep(CUDNN_POINTWISE_RELU_FWD, std::nullopt);
    return Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
        .Set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations_)
        .Set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, handle)
        .Finalize();
  }

 private:
  std::span<const int64_t> Used(const Axes& axes) const {
    return std::span(axes).first(work_.rank);
  }

  int64_t OutputChannels() const {
    return work_.groups * (work_.transposed ? work_.channels : work_.filters);
  }

  // cuDNN lists the channels second, wherever they lie.
  Descriptor Tensor(int64_t uid, int64_t count, const Axes& extents,
                    int64_t channels) const {
    std::vector<int64_t> dimensions = {count, channels},
                         strides(2 + work_.rank, 1);
    std::ranges::copy(Used(extents), std::back_inserter(dimensions));
    strides[0] = channels;
    for (int axis = work_.rank + 1; axis >= 2; --axis)
      strides[axis] = std::exchange(strides[0], strides[0] * dimensions[axis]);
    const bool is_virtual = uid >= kVirtual;
    return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
        .Set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE,
             is_virtual ? sum_type_ : DataType(work_.type))
        .Set(CUDNN_ATTR_TENSOR_DIMENSIONS, dimensions)
        .Set(CUDNN_ATTR_TENSOR_STRIDES, strides)
        .Set(CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, uid)
        .Set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64,
             int64_t{kLibraryAlignment})
        .Set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, is_virtual)
        .Finalize();
  }

  // A tensor of the output's shape.
  Descriptor Output(int64_t uid) const {
    return Tensor(uid, work_.images,
                  work_.transposed ? work_.inputs : work_.outputs,
                  OutputChannels());
  }

  // Where the next operation leaves its result.
  const Descriptor& Advance() {
    const int left = steps_left_--;
    return last_.emplace(Output(left == 0 ? kOutput : kVirtual + left));
  }

  Descriptor Window() const {
    return Descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
        .Set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, sum_type_)
        .Set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE,
             CUDNN_CROSS_CORRELATION)
        .Set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64,
             int64_t{work_.rank})
        .Set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, Used(work_.strides))
        .Set(CUDNN_ATTR_CONVOLUTION_DILATIONS, Used(work_.dilations))
        .Set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, Used(work_.pads_before))
        .Set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, Used(work_.pads_after))
        .Finalize();
  }

  void AddConvolution() {
    struct Names {
      cudnnBackendDescriptorType_t type;
      cudnnBackendAttributeName_t first, weights, output, window, alpha, beta;
    };
    constexpr Names kForward = {
        CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA};
    constexpr Names kBackward = {
        CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA};
    const Names& names = work_.transposed ? kBackward : kForward;
    const int64_t filters = work_.groups * work_.filters;
    Descriptor operation(names.type);
    operation
        .Set(names.first,
             work_.transposed
                 ? Tensor(kFirst, work_.images, work_.outputs, filters)
                 : Tensor(kFirst, work_.images, work_.inputs,
                          work_.groups * work_.channels))
        .Set(names.weights,
             Tensor(kWeights, filters, work_.kernels, work_.channels))
        .Set(names.output, Advance())
        .Set(names.window, Window());
    if (sum_type_ == CUDNN_DATA_DOUBLE) {
      operation.Set(names.alpha, CUDNN_TYPE_DOUBLE, 1.0)
          .Set(names.beta, CUDNN_TYPE_DOUBLE, 0.0);
    } else {
      operation.Set(names.alpha, CUDNN_TYPE_FLOAT, 1.0F)
          .Set(names.beta, CUDNN_TYPE_FLOAT, 0.0F);
    }
    operations_.push_back(operation.Finalize());
  }

  void AddStep(cudnnPointwiseMode_t mode,
               const std::optional<Descriptor>& addend) {
    Descriptor step(CUDNN_BACKEND_POINTWISE_DESCRIPTOR),
        operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    step.Set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
        .Set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, sum_type_);
    if (!addend)
      step.Set(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION, CUDNN_TYPE_NAN_PROPOGATION,
               CUDNN_PROPAGATE_NAN);
    operation.Set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, step.Finalize())
        .Set(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, *last_);
    if (addend) operation.Set(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, *addend);
    operation.Set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, Advance());
    operations_.push_back(operation.Finalize());
  }

  const NhwcConvolution& work_;
  cudnnDataType_t sum_type_;
  int steps_left_ = 0;
  std::optional<Descriptor> last_;
  std::vector<Descriptor> operations_;
};

class CudnnPlan final : public LibraryPlan {
 public:
  CudnnPlan(std::shared_ptr<void> handle, Descriptor plan, Fusion fusion,
            size_t bytes)
      : handle_(std::move(handle)), plan_(std::move(plan)) {
    library = "cuDNN";
    fused = fusion;
    workspace_bytes = bytes;
  }

  Result<bool> Run(const LibraryOperands& operands,
                   void* workspace) const override {
    std::vector<int64_t> uids = {kFirst, kWeights, kOutput};
    std::vector<const void*> pointers = {operands.first, operands.second,
                                         operands.output};
    if (fused.bias) {
      uids.push_back(kBias);
      pointers.push_back(operands.bias);
    }
    if (fused.residual) {
      uids.push_back(kResidual);
      pointers.push_back(operands.residual);
    }
    const Status status = plan_.Execute(
        handle_.get(), Descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
                           .Set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, uids)
                           .SetArray(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS,
                                     CUDNN_TYPE_VOID_PTR, pointers.size(),
                                     static_cast<const void*>(pointers.data()))
                           .Set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE,
                                CUDNN_TYPE_VOID_PTR, workspace)
                           .Finalize());
    if (status.code() == cudnn::kRefused) return false;
    TENON_TRY(status);
    return true;
  }

 private:
  std::shared_ptr<void> handle_;
  Descriptor plan_;
};

// What a plan may and must do.
struct Terms {
  Fusion fusion;
  bool may_use_tensor_cores;
};

Result<bool> KeepsTerms(const Descriptor& configuration, const Terms& terms) {
  TENON_ASSIGN(const std::vector<Descriptor> engines,
               configuration.GetParts(CUDNN_ATTR_ENGINECFG_ENGINE,
                                      CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1));
  if (engines.empty()) return false;
  TENON_ASSIGN(const auto numerics,
               engines[0].Get<cudnnBackendNumericalNote_t>(
                   CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE,
                   CUDNN_NUMERICAL_NOTE_TYPE_COUNT));
  TENON_ASSIGN(const auto behaviors,
               engines[0].Get<cudnnBackendBehaviorNote_t>(
                   CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE,
                   CUDNN_BEHAVIOR_NOTE_TYPE_COUNT));
  // The other notes tell of fewer digits, of sums whose order varies, or of
  // transforms whose error spreads beyond a window.
  const auto is_allowed = [&](cudnnBackendNumericalNote_t note) {
    return note == CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP ||
           (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE &&
            terms.may_use_tensor_cores);
  };
  // To compile a kernel takes about a second for each layer and shape.
  return std::ranges::all_of(numerics, is_allowed) &&
         std::ranges::count(behaviors,
                            CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION) == 0 &&
         (!terms.fusion.relu ||
          std::ranges::count(numerics, CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP) >
              0);
}

using Planned = Result<std::unique_ptr<LibraryPlan>>;

Planned NullIfRefused(Planned planned) {
  if (planned.status().code() == cudnn::kRefused) return nullptr;
  return planned;
}

Planned PlanEngine(const Descriptor& configuration, const Terms& terms,
                   const std::shared_ptr<void>& handle) {
  TENON_ASSIGN(const bool suits, KeepsTerms(configuration, terms));
  if (!suits) return nullptr;
  Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
  plan.Set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, handle.get())
      .Set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration)
      .Finalize();
  TENON_ASSIGN(const std::vector<int64_t> bytes,
               plan.Get<int64_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE,
                                 CUDNN_TYPE_INT64, 1));
  if (bytes.empty() || bytes[0] > kMostWorkspaceBytes) return nullptr;
  return std::unique_ptr<LibraryPlan>(std::make_unique<CudnnPlan>(
      handle, std::move(plan), terms.fusion, bytes[0]));
}

Planned PlanGraph(const NhwcConvolution& work, const Terms& terms,
                  cudnnBackendHeurMode_t mode,
                  const std::shared_ptr<void>& handle) {
  TENON_ASSIGN(const std::vector<Descriptor> configurations,
               Descriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
                   .Set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH,
                        GraphBuilder(work).Build(terms.fusion, handle.get()))
                   .Set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode)
                   .Finalize()
                   .GetParts(CUDNN_ATTR_ENGINEHEUR_RESULTS,
                             CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, kMostEngines));
  // One engine's fault is an error only if no other can do the work.
  Status fault = Ok();
  for (const Descriptor& configuration : configurations) {
    Planned plan = NullIfRefused(PlanEngine(configuration, terms, handle));
    if (fault.ok()) fault = plan.status();
    if (!plan.ok() || *plan == nullptr) continue;
    if (mode == CUDNN_HEUR_MODE_FALLBACK)
      (*plan)->library = "cuDNN's fallback engine";
    return plan;
  }
  TENON_TRY(fault);
  return nullptr;
}

}  // namespace

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const NhwcConvolution& convolution, LibraryStream& stream) {
  TENON_ASSIGN(const std::shared_ptr<void> handle, cudnn::HandleOf(stream));
  const Fusion all = convolution.fusion;
  // Only these have precompiled engines that fuse.
  const bool fuses = all.bias && !convolution.transposed;
  const struct {
    bool is_tried;
    Fusion fusion;
    cudnnBackendHeurMode_t mode;
  } attempts[] = {{fuses, all, CUDNN_HEUR_MODE_A},
                  {true, {}, CUDNN_HEUR_MODE_A},
                  {true, {}, CUDNN_HEUR_MODE_FALLBACK}};
  const bool rounds = convolution.type == ElementType::kFloat32 && !stream.tf32;
  for (const auto& [is_tried, fusion, mode] : attempts) {
    if (!is_tried) continue;
    Planned plan =
        NullIfRefused(PlanGraph(convolution, {fusion, !rounds}, mode, handle));
    if (!plan.ok() || *plan != nullptr) return plan;
  }
  return nullptr;
}

}  // namespace tenon::cuda
