#include "ops/cpu/gemm/activate.h"

#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/gemm/activate.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

void ActivateRows(const Activation activation, float* values, int64_t rows,
                  int64_t columns, int64_t stride) {
  const FloatTag d;
  const auto apply = [&](auto function) HWY_ATTR {
    for (float* row = values; rows-- > 0; row += stride) {
      ForEachVector(columns, [&](auto at) HWY_ATTR {
        at.Store(function(at.Load(row)), row);
      });
    }
  };
  switch (activation.kind) {
    using enum Activation::Kind;
    case kNone:
      return;
    case kClamp:
      return apply([&](FloatVector x) HWY_ATTR {
        return ClampKeepingNan(x, Splat(activation.min), Splat(activation.max));
      });
    case kGelu:
      return apply([&](FloatVector x) HWY_ATTR { return Gelu(d, x); });
    case kGeluTanh:
      return apply([&](FloatVector x) HWY_ATTR { return GeluTanh(d, x); });
    case kSwish:
      return apply([&](FloatVector x)
                       HWY_ATTR { return hn::Mul(x, Sigmoid(d, x)); });
    case kHardSwish:
      return apply([&](FloatVector x) HWY_ATTR { return HardSwish(d, x); });
    case kLeakyRelu:
      return apply([&](FloatVector x) HWY_ATTR {
        return hn::IfThenElse(hn::Lt(x, hn::Zero(d)),
                              hn::Mul(x, Splat(activation.slope)), x);
      });
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void Activate(const Activation& activation, float* values, int64_t rows,
              int64_t columns, int64_t stride) {
  if (columns == stride) {
    columns *= rows;
    rows = 1;
  }
  TENON_DISPATCH(ActivateRows)(activation, values, rows, columns, stride);
}

}  // namespace tenon::cpu
#endif
