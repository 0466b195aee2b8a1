#include "runtime/executor/transfer.h"

namespace tenon {
namespace {

Status InferTransfer(const void* /*op*/, const Inference& inference) {
  inference.outputs[0]->shape = inference.inputs[0]->shape;
  return Ok();
}

class TransferKernel final : public Kernel {
 public:
  Status Reshape(const KernelCall& /*call*/,
                 std::unique_ptr<KernelPlan>& /*plan*/) const override {
    return Ok();
  }

  Status Run(const KernelCall& call,
             const KernelPlan* /*plan*/) const override {
    const Tensor& source = call.inputs[0]->tensor();
    Tensor& target = call.outputs[0]->tensor();
    return call.stream.Copy(target.mutable_raw(), target.device(), source.raw(),
                            source.device(), source.bytes());
  }
};

Result<std::unique_ptr<Kernel>> CreateTransfer(const void* /*op*/,
                                               KernelSetup& /*setup*/) {
  return std::make_unique<TransferKernel>();
}

constexpr Behavior kBehavior = {.relation = InferTransfer};

}  // namespace

constinit const KernelDef kTransfer = {&kBehavior, CreateTransfer};

}  // namespace tenon
