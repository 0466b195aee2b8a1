// The typed form of runtime/kernel.h, which kernels are written against.
//
// The kernels of operator Name for backend cpu are a class NameCpu in namespace
// tenon::ops, a template over the element type unless the spec says `untyped`.
// Only Run is required.
//
//   template <typename T>
//   class NameCpu {
//    public:
//     // Once. Packs constant inputs into members: see KernelSetup::Pack.
//     Status Create(const Setup<NameOp>& setup);
//
//     // When shapes change. A field or function `scratch_bytes` of the plan
//     // asks for call.scratch.
//     struct Plan { ... };
//     Result<Plan> Reshape(const Call<NameOp>& call) const;
//
//     // Without Reshape, it takes no plan.
//     Status Run(const Call<NameOp>& call, const Plan& plan) const;
//   };

#ifndef TENON_OPS_CORE_KERNEL_H_
#define TENON_OPS_CORE_KERNEL_H_

#include <algorithm>
#include <memory>
#include <utility>

#include "ops/core/operands.h"
#include "runtime/kernel.h"

namespace tenon {

template <typename O>
struct Setup : KernelSetup {
  Setup(const O& op, const KernelSetup& setup)
      : KernelSetup(setup),
        op(op),
        in(O::template Inputs<const Fact>::Bind(setup.inputs)) {}

  const O& op;
  // Types, and the contents of constants. Other inputs have no shape yet.
  typename O::template Inputs<const Fact> in;
};

template <typename O>
struct Call : NamedOperands<O, const Value, Value>, KernelCall {
  Call(const O& op, const KernelCall& call)
      : NamedOperands<O, const Value, Value>(&op, call.inputs, call.outputs),
        KernelCall(call) {}
};

// The plan of a kernel that needs nothing else.
struct ScratchPlan {
  uint64_t scratch_bytes;
};

// The elements of an optional input.
template <typename T>
const T* DataOrNull(const Tensor* tensor) {
  return tensor != nullptr ? tensor->data<T>() : nullptr;
}

// A minimal program compiles for size what happens only when shapes change.
#if defined(TENON_MINIMAL) && !defined(__CUDACC__)
#define TENON_PLANNING [[clang::minsize]]
#else
#define TENON_PLANNING
#endif

// Stages are found by name alone, so that a wrong signature does not compile
// rather than go uncalled.
template <typename O, typename Stages>
class KernelAdapter final : public Kernel {
 public:
  explicit KernelAdapter(const O& op) : op_(op) {}

  TENON_PLANNING static Result<std::unique_ptr<Kernel>> Create(
      const void* erased, KernelSetup& setup) {
    const O& op = *static_cast<const O*>(erased);
    auto kernel = std::make_unique<KernelAdapter>(op);
    if constexpr (requires { &Stages::Create; }) {
      TENON_TRY(kernel->stages_.Create(Setup<O>(op, setup)));
    }
    return std::unique_ptr<Kernel>(kernel.release());
  }

  TENON_PLANNING Status
  Reshape(const KernelCall& call,
          std::unique_ptr<KernelPlan>& held) const override {
    if constexpr (kHasPlan) {
      TENON_ASSIGN(auto plan, stages_.Reshape(Call<O>(op_, call)));
      uint64_t scratch_bytes = 0;
      if constexpr (requires { plan.scratch_bytes(); }) {
        scratch_bytes = plan.scratch_bytes();
      } else if constexpr (requires { plan.scratch_bytes; }) {
        scratch_bytes = plan.scratch_bytes;
      }
      if constexpr (kIs32Bit) TENON_TRY(CheckAddressable(scratch_bytes));
      held.reset(new Held<typename Stages::Plan>(std::move(plan)));
      held->scratch_bytes = scratch_bytes;
    }
    return Ok();
  }

  Status Run(const KernelCall& call, const KernelPlan* held) const override {
    if constexpr (kHasPlan) {
      using Plan = Held<typename Stages::Plan>;
      return stages_.Run(Call<O>(op_, call),
                         static_cast<const Plan*>(held)->plan);
    } else {
      return stages_.Run(Call<O>(op_, call));
    }
  }

 private:
  static constexpr bool kHasPlan = requires { typename Stages::Plan; };

  template <typename Plan>
  struct Held final : KernelPlan {
    explicit Held(Plan plan) : plan(std::move(plan)) {}
    Plan plan;
  };

  const O& op_;
  [[no_unique_address]] Stages stages_;
};

template <typename O, typename Stages>
constexpr KernelDef MakeKernelDef() {
  return {&O::kBehavior, KernelAdapter<O, Stages>::Create};
}

}  // namespace tenon

#endif  // TENON_OPS_CORE_KERNEL_H_
