#include <array>
#include <cstddef>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/elementwise/element_size.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/math/where_op.h"

namespace tenon::ops {

struct WhereCpu {
  using Plan = cpu::Broadcast;

  Result<Plan> Reshape(const Call<WhereOp>& call) const {
    return Plan(
        call.out.output.shape(),
        {call.in.condition.shape(), call.in.x.shape(), call.in.y.shape()});
  }

  Status Run(const Call<WhereOp>& call, const Plan& plan) const {
    const bool* condition = call.in.condition.data<bool>();
    Tensor& output = call.out.output;
    if (output.type() == ElementType::kFloat32) {
      cpu::Select(plan, condition, call.in.x.data<float>(),
                  call.in.y.data<float>(), output.mutable_data<float>(),
                  call.pool);
      return Ok();
    }
    cpu::WithElementSize(SizeOf(output.type()), [&](auto size) {
      using Element = std::array<std::byte, size>;
      cpu::Map(plan, condition,
               reinterpret_cast<const Element*>(call.in.x.raw()),
               reinterpret_cast<const Element*>(call.in.y.raw()),
               reinterpret_cast<Element*>(output.mutable_raw()), call.pool,
               [](bool first, const Element& x, const Element& y) {
                 return first ? x : y;
               });
    });
    return Ok();
  }
};

}  // namespace tenon::ops
