#include <algorithm>

#include "ops/core/kernel.h"
#include "testing/device/project_op.h"

namespace tenon::ops {

struct ProjectCpu {
  Status Run(const Call<ProjectOp>& call) const {
    const int64_t columns = call.out.y.size();
    const float* weight = call.in.weights.data<float>();
    auto* y = call.out.y.mutable_data<float>();
    std::fill_n(y, columns, 0.0F);
    for (const float x : call.in.x.values<float>()) {
      for (int64_t i = 0; i < columns; ++i) y[i] += x * *weight++;
    }
    return Ok();
  }
};

}  // namespace tenon::ops
