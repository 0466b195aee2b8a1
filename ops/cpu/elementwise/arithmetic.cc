#include "ops/cpu/elementwise/arithmetic.h"

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/loop_nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/elementwise/arithmetic.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using Run = Broadcast::Run;

// One input of a run. If it does not vary, every index is masked to 0 and reads
// a vector of copies, so one loop without branches serves every broadcast.
struct Operand {
  template <class At>
  HWY_INLINE FloatVector Load(At at) const {
    at.index &= index_mask;
    return at.Load(data);
  }

  const float* data;
  int64_t index_mask;
};

HWY_INLINE Operand MakeOperand(const Run& run, size_t input, float* copies) {
  const float* data = run.input<float>(input);
  if (run.varies[input]) return {data, -1};
  hn::StoreU(Splat(*data), FloatTag(), copies);
  return {copies, 0};
}

// Stores `function` of the inputs that are listed.
template <size_t... kInputs, class Function>
HWY_INLINE void Apply(const Run& run, float* output, Function function) {
  float copies[sizeof...(kInputs)][hn::MaxLanes(FloatTag())];
  const Operand operands[] = {MakeOperand(run, kInputs, copies[kInputs])...};
  ForEachVector(run.count, [&](auto at) HWY_ATTR {
    at.Store(function(operands[kInputs].Load(at)...), output);
  });
}

void AddRun(const Run& run, float* output) {
  Apply<0, 1>(run, output,
              [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); });
}

void SubtractRun(const Run& run, float* output) {
  Apply<0, 1>(run, output,
              [](auto a, auto b) HWY_ATTR { return hn::Sub(a, b); });
}

void MultiplyRun(const Run& run, float* output) {
  Apply<0, 1>(run, output,
              [](auto a, auto b) HWY_ATTR { return hn::Mul(a, b); });
}

void DivideRun(const Run& run, float* output) {
  Apply<0, 1>(run, output,
              [](auto a, auto b) HWY_ATTR { return hn::Div(a, b); });
}

void MaximumRun(const Run& run, float* output) {
  Apply<0, 1>(run, output,
              [](auto a, auto b) HWY_ATTR { return MaxOrNan(a, b); });
}

void MinimumRun(const Run& run, float* output) {
  Apply<0, 1>(run, output,
              [](auto a, auto b) HWY_ATTR { return MinOrNan(a, b); });
}

void SelectRun(const Run& run, float* output) {
  float copies[2][hn::MaxLanes(FloatTag())];
  const Operand a = MakeOperand(run, 1, copies[0]);
  const Operand b = MakeOperand(run, 2, copies[1]);
  const uint8_t* condition = run.input<uint8_t>(0);
  if (!run.varies[0]) {
    const Operand chosen = *condition != 0 ? a : b;
    ForEachVector(run.count,
                  [&](auto at) HWY_ATTR { at.Store(chosen.Load(at), output); });
    return;
  }
  const hn::RebindToUnsigned<FloatTag> words;
  ForEachVector(run.count, [&](auto at) HWY_ATTR {
    const auto is_false =
        hn::Eq(hn::PromoteTo(words, at.Load(condition)), hn::Zero(words));
    at.Store(hn::IfThenElse(hn::RebindMask(FloatTag(), is_false), b.Load(at),
                            a.Load(at)),
             output);
  });
}

void PReluRun(const Run& run, float* output) {
  Apply<0, 1>(run, output, [](auto x, auto slope) HWY_ATTR {
    return hn::IfThenElse(hn::Lt(x, Splat(0)), hn::Mul(x, slope), x);
  });
}

void MultiplyAddRun(const Run& run, float* output) {
  Apply<0, 1, 2>(run, output, [](auto x, auto scale, auto shift) HWY_ATTR {
    return hn::MulAdd(x, scale, shift);
  });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

void Spread(void (*kernel)(const Broadcast::Run&, float*),
            const Broadcast& plan,
            std::initializer_list<Broadcast::Input> inputs, float* output,
            ThreadPool& pool) {
  plan.ForEachRun(inputs, kCheapGrain, pool, [&](const Broadcast::Run& run) {
    kernel(run, output + run.position);
  });
}

}  // namespace

void Add(const Broadcast& plan, const float* a, const float* b, float* output,
         ThreadPool& pool) {
  Spread(TENON_DISPATCH(AddRun), plan, {a, b}, output, pool);
}

void Subtract(const Broadcast& plan, const float* a, const float* b,
              float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(SubtractRun), plan, {a, b}, output, pool);
}

void Multiply(const Broadcast& plan, const float* a, const float* b,
              float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(MultiplyRun), plan, {a, b}, output, pool);
}

void Divide(const Broadcast& plan, const float* a, const float* b,
            float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(DivideRun), plan, {a, b}, output, pool);
}

void Maximum(const Broadcast& plan, const float* a, const float* b,
             float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(MaximumRun), plan, {a, b}, output, pool);
}

void Minimum(const Broadcast& plan, const float* a, const float* b,
             float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(MinimumRun), plan, {a, b}, output, pool);
}

void Select(const Broadcast& plan, const bool* condition, const float* a,
            const float* b, float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(SelectRun), plan, {condition, a, b}, output, pool);
}

void PRelu(const Broadcast& plan, const float* x, const float* slope,
           float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(PReluRun), plan, {x, slope}, output, pool);
}

void MultiplyAdd(const Broadcast& plan, const float* x, const float* scale,
                 const float* shift, float* output, ThreadPool& pool) {
  Spread(TENON_DISPATCH(MultiplyAddRun), plan, {x, scale, shift}, output, pool);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
