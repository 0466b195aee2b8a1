#include <utility>
#include <vector>

#include "ops/control/if_op.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

struct IfPortable {
  Status Run(const Call<IfOp>& call) const {
    const Body branch =
        *call.in.cond.data<bool>() ? call.op.then_branch : call.op.else_branch;
    std::vector<Value> results;
    TENON_TRY(call.services.RunBody(branch, {}, results));
    for (size_t i = 0; i < results.size(); ++i) {
      call.out.outputs[i] = std::move(results[i]);
    }
    return Ok();
  }
};

}  // namespace tenon::ops
