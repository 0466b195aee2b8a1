#include "ops/cpu/reduce/reduce.h"

#include <algorithm>
#include <limits>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/reduce/reduce.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Each of these has an identity, and combines two vectors or the lanes of one.

struct Sum {
  static constexpr float kIdentity = 0;
  HWY_INLINE FloatVector operator()(FloatVector a, FloatVector b) const {
    return hn::Add(a, b);
  }
  HWY_INLINE float operator()(FloatVector lanes) const {
    return hn::ReduceSum(FloatTag(), lanes);
  }
};

struct Product {
  static constexpr float kIdentity = 1;
  HWY_INLINE FloatVector operator()(FloatVector a, FloatVector b) const {
    return hn::Mul(a, b);
  }
  HWY_INLINE float operator()(FloatVector lanes) const {
    float factors[hn::MaxLanes(FloatTag())];
    hn::StoreU(lanes, FloatTag(), factors);
    float product = 1;
    for (size_t i = 0; i < hn::Lanes(FloatTag()); ++i) product *= factors[i];
    return product;
  }
};

template <bool kMax>
struct Extreme {
  static constexpr float kIdentity = kMax ? kLowest<float> : kHighest<float>;
  HWY_INLINE FloatVector operator()(FloatVector a, FloatVector b) const {
    const auto beyond = kMax ? hn::Gt(b, a) : hn::Lt(b, a);
    return hn::IfThenElse(hn::Or(beyond, hn::IsNaN(b)), b, a);
  }
  HWY_INLINE float operator()(FloatVector lanes) const {
    const FloatTag d;
    if (!hn::AllFalse(d, hn::IsNaN(lanes)))
      return std::numeric_limits<float>::quiet_NaN();
    return kMax ? hn::ReduceMax(d, lanes) : hn::ReduceMin(d, lanes);
  }
};

template <class Operation>
void Fold(const Slab slab, const float* input, float* partials) {
  const Operation operation;
  input += slab.offset;
  if (slab.term_stride == 1) {
    for (int64_t i = 0; i < slab.outputs; ++i) {
      const float* terms = input + i * slab.output_stride;
      partials[i] = operation(
          FoldVectors(0, slab.terms, Splat(Operation::kIdentity), operation,
                      [terms](auto at) HWY_ATTR { return at.Load(terms); }));
    }
    return;
  }
  // A few rows at a time: enough to keep a total in a register, and not so many
  // that rows a power of two apart evict one another from the cache.
  constexpr int64_t kRows = 4;
  std::fill_n(partials, slab.outputs, Operation::kIdentity);
  for (int64_t t = 0; t < slab.terms; t += kRows) {
    const int64_t rows = std::min(kRows, slab.terms - t);
    const float* first = input + t * slab.term_stride;
    ForEachVector(slab.outputs, [=](auto at) HWY_ATTR {
      FloatVector total = at.Load(partials);
      for (int64_t row = 0; row < rows; ++row) {
        total = operation(total, at.Load(first + row * slab.term_stride));
      }
      at.Store(total, partials);
    });
  }
}

void FoldSum(const Slab& slab, const float* input, float* partials) {
  Fold<Sum>(slab, input, partials);
}
void FoldProduct(const Slab& slab, const float* input, float* partials) {
  Fold<Product>(slab, input, partials);
}
void FoldMax(const Slab& slab, const float* input, float* partials) {
  Fold<Extreme<true>>(slab, input, partials);
}
void FoldMin(const Slab& slab, const float* input, float* partials) {
  Fold<Extreme<false>>(slab, input, partials);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

auto Over(const float* input, void (*fold)(const Slab&, const float*, float*)) {
  return
      [=](const Slab& slab, float* partials) { fold(slab, input, partials); };
}

void SumAndDivide(const Reduction& plan, const float* input, float* output,
                  ThreadPool& pool, double divisor) {
  plan.Run<float>(output, pool, 0.0, Over(input, TENON_DISPATCH(FoldSum)),
                  std::plus<double>(), [divisor](double sum) {
                    return static_cast<float>(sum / divisor);
                  });
}

}  // namespace

void ReduceSum(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool) {
  SumAndDivide(plan, input, output, pool, 1);
}

void ReduceMean(const Reduction& plan, const float* input, float* output,
                ThreadPool& pool) {
  SumAndDivide(plan, input, output, pool, static_cast<double>(plan.terms()));
}

void ReduceProduct(const Reduction& plan, const float* input, float* output,
                   ThreadPool& pool) {
  plan.Run<float>(output, pool, 1.0f, Over(input, TENON_DISPATCH(FoldProduct)),
                  std::multiplies<float>(), std::identity());
}

void ReduceMax(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool) {
  plan.Run<float>(output, pool, kLowest<float>,
                  Over(input, TENON_DISPATCH(FoldMax)), kMaxKeepingNan,
                  std::identity());
}

void ReduceMin(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool) {
  plan.Run<float>(output, pool, kHighest<float>,
                  Over(input, TENON_DISPATCH(FoldMin)), kMinKeepingNan,
                  std::identity());
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
