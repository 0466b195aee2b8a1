#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cuda/convert.h"
#include "ops/cuda/copies.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/product.h"
#include "ops/cuda/reduce.h"
#include "ops/linalg/contraction.h"
#include "ops/linalg/einsum_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {
namespace {

// The nest has the strides of `a` and `b`.
template <typename T>
Status MultiplyElements(const cuda::Nest& nest, const T* a, const T* b, T* c,
                        Stream& stream) {
  TENON_TRY(nest.Check());
  return cuda::ForEach(stream, nest.steps(), [=] __device__(int64_t i) {
    const cuda::Offsets at = nest.At(i);
    c[i] = cuda::Narrow<T>(cuda::Widen(a[at[0]]) * cuda::Widen(b[at[1]]));
  });
}

// Computes in T, to which narrower operands are converted.
template <typename T>
class Contraction {
 public:
  static Result<Contraction> Create(const Call<EinsumOp>& call,
                                    std::vector<ContractionStep> steps) {
    Contraction plan;
    plan.steps_ = std::move(steps);
    plan.converts_ = call.out.output.type() != kElementTypeOf<T>;
    size_t workspace = 0;
    for (const ContractionStep& step : plan.steps_) {
      TENON_ASSIGN(Primitive primitive, PrimitiveFor(step.action, call.stream));
      if (const auto* sum = std::get_if<cuda::Reduction>(&primitive))
        workspace = std::max(workspace, sum->scratch_bytes);
      if (const auto* gemm = std::get_if<cuda::MatrixProducts<T>>(&primitive))
        workspace = std::max(workspace, gemm->scratch_bytes);
      plan.primitives_.push_back(std::move(primitive));
    }
    // Primitives use the start of the scratch space.
    plan.scratch_.AddBytes(workspace);
    for (const Tensor& input : call.in.inputs)
      plan.AddArray(input.size(), true);
    for (const ContractionStep& step : plan.steps_)
      plan.AddArray(step.size, &step == &plan.steps_.back());
    return plan;
  }

  size_t scratch_bytes() const { return scratch_.bytes(); }

  Status Run(const Call<EinsumOp>& call) const {
    Tensor& output = call.out.output;
    if (steps_.empty()) {
      constexpr double kZero = 0;
      return cuda::Fill(&kZero, output, call.stream);
    }
    const auto converted = [&](size_t array, const Tensor& like) {
      return Tensor::Borrow(kElementTypeOf<T>, like.shape(),
                            arrays_[array].In(call.scratch), call.device);
    };
    for (size_t i = 0; converts_ && i < call.in.inputs.size(); ++i) {
      Tensor wide = converted(i, call.in.inputs[i]);
      TENON_TRY(cuda::Convert(call.in.inputs[i], wide, call.stream));
    }
    for (size_t i = 0; i < steps_.size(); ++i) TENON_TRY(RunStep(call, i));
    if (!converts_) return Ok();
    return cuda::Convert(converted(arrays_.size() - 1, output), output,
                         call.stream);
  }

 private:
  using Primitive =
      std::variant<cuda::StridedCopy, cuda::Transposition, cuda::Reduction,
                   cuda::Nest, cuda::MatrixProducts<T>>;

  static Result<Primitive> PrimitiveFor(const ContractionStep::Action& action,
                                        Stream& stream) {
    using Step = ContractionStep;
    if (const auto* copy = std::get_if<Step::Copy>(&action))
      return Primitive(
          cuda::StridedCopy(copy->shape, copy->source_strides, sizeof(T)));
    if (const auto* move = std::get_if<Step::Transposition>(&action))
      return Primitive(
          cuda::Transposition(move->shape, move->permutation, sizeof(T)));
    if (const auto* sum = std::get_if<Step::Sum>(&action))
      return Primitive(cuda::Reduction(sum->shape, sum->axes));
    if (const auto* product = std::get_if<GemmShape>(&action)) {
      TENON_ASSIGN(auto gemm,
                   cuda::MatrixProducts<T>::Create(*product, stream));
      return Primitive(std::move(gemm));
    }
    const auto& [shape, a, b] = *std::get_if<Step::Multiplication>(&action);
    cuda::Nest nest;
    for (size_t i = 0; i < shape.size(); ++i)
      nest.Append({shape[i], {a[i], b[i]}});
    return Primitive(nest);
  }

  void AddArray(int64_t size, bool is_operand_or_output) {
    const bool in_place = is_operand_or_output && !converts_;
    arrays_.push_back(
        {scratch_.AddBytes(in_place ? 0 : size * sizeof(T)).offset});
  }

  Status RunStep(const Call<EinsumOp>& call, size_t index) const {
    const size_t operands = call.in.inputs.size();
    const auto source = [&](size_t array) -> const T* {
      return array < operands && !converts_ ? call.in.inputs[array].data<T>()
                                            : arrays_[array].In(call.scratch);
    };
    const T *const a = source(steps_[index].a), *const b =
                                                    source(steps_[index].b);
    T* const c = index + 1 == steps_.size() && !converts_
                     ? call.out.output.mutable_data<T>()
                     : arrays_[operands + index].In(call.scratch);
    const Primitive* action = &primitives_[index];
    if (const auto* copy = std::get_if<cuda::StridedCopy>(action))
      return copy->Run(a, c, call.stream);
    if (const auto* move = std::get_if<cuda::Transposition>(action))
      return move->Run(a, c, call.stream);
    if (const auto* sum = std::get_if<cuda::Reduction>(action))
      return cuda::Reduce(call, *sum, a, c, cuda::Total<T>{0},
                          cuda::Unchanged(), cuda::Plus(), cuda::Unchanged());
    if (const auto* nest = std::get_if<cuda::Nest>(action))
      return MultiplyElements(*nest, a, b, c, call.stream);
    return std::get_if<cuda::MatrixProducts<T>>(action)->Run(
        a, b, c, 1, {}, call.scratch, call.stream);
  }

  std::vector<ContractionStep> steps_;
  std::vector<Primitive> primitives_;  // By step.
  bool converts_ = false;
  std::vector<ScratchArray<T>> arrays_;  // By number.
  ScratchLayout scratch_;
};

bool Rounds(const ContractionStep& step) {
  return !std::holds_alternative<ContractionStep::Copy>(step.action) &&
         !std::holds_alternative<ContractionStep::Transposition>(step.action);
}

}  // namespace

// A 16-bit result is rounded once, as on the CPU. So it takes float32 unless
// all its arithmetic is one step, which may then use tensor cores.
template <typename T>
struct EinsumCuda {
  struct Plan {
    bool widens;
    Contraction<T> direct;
    Contraction<cuda::Wide<T>> widened;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<EinsumOp>& call) const {
    std::vector<Shape> shapes;
    for (const Tensor& input : call.in.inputs) shapes.push_back(input.shape());
    TENON_ASSIGN(auto steps, PlanContraction(call.op.equation, shapes,
                                             kElementTypeOf<cuda::Wide<T>>));
    Plan plan = {std::ranges::count_if(steps, Rounds) > 1};
    if (plan.widens) {
      TENON_ASSIGN(plan.widened,
                   Contraction<cuda::Wide<T>>::Create(call, std::move(steps)));
    } else {
      TENON_ASSIGN(plan.direct, Contraction<T>::Create(call, std::move(steps)));
    }
    plan.scratch_bytes =
        plan.direct.scratch_bytes() + plan.widened.scratch_bytes();
    return plan;
  }

  Status Run(const Call<EinsumOp>& call, const Plan& plan) const {
    return plan.widens ? plan.widened.Run(call) : plan.direct.Run(call);
  }
};

}  // namespace tenon::ops
