#include <cmath>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/ml/imputer_op.h"
#include "ops/ml/samples.h"

namespace tenon::ops {

template <typename T>
struct ImputerCpu {
  using Plan = cpu::Broadcast;

  static const auto& Imputed(const ImputerOp& op) {
    if constexpr (std::is_integral_v<T>) {
      return op.imputed_value_int64s;
    } else {
      return op.imputed_value_floats;
    }
  }

  static auto IsMissing(const ImputerOp& op) {
    if constexpr (std::is_integral_v<T>) {
      return [marker = op.replaced_value_int64](T x) { return x == marker; };
    } else {
      return [marker = op.replaced_value_float](T x) {
        return std::isnan(marker) ? std::isnan(x) : x == marker;
      };
    }
  }

  Result<Plan> Reshape(const Call<ImputerOp>& call) const {
    const Shape& shape = call.in.x.shape();
    return Plan(shape, {shape, PerFeatureShape(Imputed(call.op).size())});
  }

  Status Run(const Call<ImputerOp>& call, const Plan& plan) const {
    cpu::Map(plan, call.in.x.data<T>(), Imputed(call.op).data(),
             call.out.y.mutable_data<T>(), call.pool,
             [is_missing = IsMissing(call.op)](T x, auto imputed) {
               return is_missing(x) ? static_cast<T>(imputed) : x;
             });
    return Ok();
  }
};

}  // namespace tenon::ops
