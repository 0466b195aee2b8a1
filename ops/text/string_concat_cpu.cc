#include <string>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/broadcast.h"
#include "ops/text/string_concat_op.h"

namespace tenon::ops {

struct StringConcatCpu {
  using Plan = cpu::Broadcast;

  Result<Plan> Reshape(const Call<StringConcatOp>& call) const {
    return Plan(call.out.z.shape(), {call.in.x.shape(), call.in.y.shape()});
  }

  Status Run(const Call<StringConcatOp>& call, const Plan& plan) const {
    auto* z = call.out.z.mutable_data<std::string_view>();
    std::string joined;
    bool is_spent = false;  // The budget, so that the run is about to fail.
    // One thread takes all, since KeepString is not for several at once.
    const int64_t grain = call.out.z.size();
    plan.ForEachRun(
        {call.in.x.data<std::string_view>(),
         call.in.y.data<std::string_view>()},
        grain, call.pool, [&](const Plan::Run& run) {
          for (int64_t i = 0; i < run.count && !is_spent; ++i) {
            joined = run.input<std::string_view>(0)[run.varies[0] ? i : 0];
            joined += run.input<std::string_view>(1)[run.varies[1] ? i : 0];
            z[run.position + i] = call.services.KeepString(joined);
            is_spent = z[run.position + i].size() != joined.size();
          }
        });
    return Ok();
  }
};

}  // namespace tenon::ops
