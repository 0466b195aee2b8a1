#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <variant>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/cpu/reduce/reduction.h"
#include "ops/linalg/contraction.h"
#include "ops/linalg/einsum_op.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

namespace {

template <typename T>
void MultiplyElements(const cpu::LoopNest& nest, const T* a, const T* b, T* c,
                      ThreadPool& pool) {
  const int64_t a_step = nest.loop(0).strides[0];
  const int64_t b_step = nest.loop(0).strides[1];
  const auto multiply = [=](int64_t position, int64_t count, cpu::Offsets at) {
    for (int64_t i = 0; i < count; ++i) {
      c[position + i] = a[at[0] + i * a_step] * b[at[1] + i * b_step];
    }
  };
  pool.ForEachRange(nest.steps(), cpu::kCheapGrain,
                    [&](int64_t begin, int64_t end) {
                      nest.ForEachRun(begin, end, multiply);
                    });
}

// Computes in T, to which narrower operands are converted.
template <typename T>
class EinsumKernel {
 public:
  using Primitive =
      std::variant<cpu::StridedCopy, cpu::Transposition, cpu::Reduction,
                   cpu::LoopNest, cpu::GemmPlan<T>>;

  struct Plan {
    std::vector<ContractionStep> steps;
    std::vector<Primitive> primitives;  // By step.
    // By number. Operands and output have room here only if they are converted.
    std::vector<ScratchArray<T>> arrays;
    ScratchArray<std::byte> product_scratch;
    uint64_t scratch_bytes = 0;
  };

  Result<Plan> Reshape(const Call<EinsumOp>& call) const {
    std::vector<Shape> shapes;
    for (const Tensor& input : call.in.inputs) shapes.push_back(input.shape());
    Plan plan;
    TENON_ASSIGN(plan.steps, PlanContraction(call.op.equation, shapes, kType));
    if (plan.steps.empty()) return plan;

    ScratchLayout scratch;
    const auto add_array = [&](int64_t size, bool is_operand_or_output) {
      const bool in_place = is_operand_or_output && !Converts(call);
      plan.arrays.push_back(
          {scratch.AddBytes(in_place ? 0 : size * sizeof(T)).offset});
    };
    for (const Shape& shape : shapes) add_array(Product(shape), true);
    uint64_t product_bytes = 0;
    for (const ContractionStep& step : plan.steps) {
      add_array(step.size, &step == &plan.steps.back());
      plan.primitives.push_back(PrimitiveFor(step.action, call.pool.threads()));
      if (const auto* product =
              std::get_if<cpu::GemmPlan<T>>(&plan.primitives.back())) {
        product_bytes = std::max(product_bytes, product->scratch_bytes());
      }
    }
    plan.product_scratch = scratch.AddBytes(product_bytes);
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<EinsumOp>& call, const Plan& plan) const {
    Tensor& output = call.out.output;
    if (plan.steps.empty()) {
      std::memset(output.mutable_raw(), 0, output.bytes());
      return Ok();
    }
    for (size_t i = 0; Converts(call) && i < call.in.inputs.size(); ++i) {
      const Tensor& input = call.in.inputs[i];
      cpu::Convert(input.type(), input.raw(), kType,
                   plan.arrays[i].In(call.scratch), input.size(), {},
                   call.pool);
    }
    for (size_t i = 0; i < plan.steps.size(); ++i) RunStep(call, plan, i);
    if (Converts(call)) {
      cpu::Convert(kType, plan.arrays.back().In(call.scratch), output.type(),
                   output.mutable_raw(), output.size(), {}, call.pool);
    }
    return Ok();
  }

 private:
  static constexpr ElementType kType = kElementTypeOf<T>;

  static bool Converts(const Call<EinsumOp>& call) {
    return SizeOf(call.out.output.type()) != sizeof(T);
  }

  static Primitive PrimitiveFor(const ContractionStep::Action& action,
                                int threads) {
    using Step = ContractionStep;
    if (const auto* copy = std::get_if<Step::Copy>(&action))
      return cpu::StridedCopy(copy->shape, copy->source_strides, sizeof(T));
    if (const auto* move = std::get_if<Step::Transposition>(&action))
      return cpu::Transposition(move->shape, move->permutation, sizeof(T));
    if (const auto* sum = std::get_if<Step::Sum>(&action))
      return cpu::Reduction(sum->shape, sum->axes);
    if (const auto* product = std::get_if<GemmShape>(&action))
      return cpu::GemmPlan<T>(*product, threads);
    const auto& [shape, a, b] = *std::get_if<Step::Multiplication>(&action);
    cpu::LoopNest nest;
    for (size_t i = 0; i < shape.size(); ++i)
      nest.Append({shape[i], {a[i], b[i]}});
    return nest;
  }

  static void RunStep(const Call<EinsumOp>& call, const Plan& plan,
                      size_t index) {
    const size_t operands = call.in.inputs.size();
    const auto source = [&](size_t array) -> const T* {
      if (array < operands && !Converts(call)) {
        return reinterpret_cast<const T*>(call.in.inputs[array].raw());
      }
      return plan.arrays[array].In(call.scratch);
    };
    const ContractionStep& step = plan.steps[index];
    const T* a = source(step.a);
    const T* b = source(step.b);
    T* c = &step == &plan.steps.back() && !Converts(call)
               ? reinterpret_cast<T*>(call.out.output.mutable_raw())
               : plan.arrays[operands + index].In(call.scratch);

    const Primitive* action = &plan.primitives[index];
    if (const auto* copy = std::get_if<cpu::StridedCopy>(action)) {
      copy->Run(a, c, call.pool);
    } else if (const auto* move = std::get_if<cpu::Transposition>(action)) {
      move->Run(a, c, call.pool);
    } else if (const auto* sum = std::get_if<cpu::Reduction>(action)) {
      cpu::ReduceSum(*sum, a, c, call.pool);
    } else if (const auto* nest = std::get_if<cpu::LoopNest>(action)) {
      MultiplyElements(*nest, a, b, c, call.pool);
    } else {
      std::get_if<cpu::GemmPlan<T>>(action)->Run(
          {.a = a, .b = b, .c = c}, plan.product_scratch.In(call.scratch),
          call.pool);
    }
  }
};

}  // namespace

// The low bits of a sum of products depend only on the low bits of its factors,
// whatever their sign. So two unsigned kernels serve all the integers.
template <typename T>
using EinsumCpu = EinsumKernel<
    std::conditional_t<std::is_floating_point_v<T>, T,
                       std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>>>;

}  // namespace tenon::ops
