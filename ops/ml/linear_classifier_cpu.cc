#include <string_view>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/ml/linear_classifier_op.h"
#include "ops/ml/linear_map.h"
#include "ops/ml/scores.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {
namespace {

// The negation of `row`, and then `row`.
std::vector<float> BothSides(const std::vector<float>& row) {
  std::vector<float> rows = row;
  for (float& each : rows) each = -each;
  rows.insert(rows.end(), row.begin(), row.end());
  return rows;
}

}  // namespace

class LinearClassifierCpu {
 public:
  using Plan = ScratchPlan;

  Status Create(const Setup<LinearClassifierOp>& setup) {
    const LinearClassifierOp& op = setup.op;
    const Vocabulary labels{op.classlabels_ints, op.classlabels_strings};
    if (labels.size() > 1) {
      labels_ = labels.ToTensor();
    } else if (labels.type() == ElementType::kString) {
      labels_ = Tensor::Vector<std::string_view>({"0", "1"});
    } else {
      labels_ = Tensor::Vector<int64_t>({0, 1});
    }
    shares_sum_ = labels.size() == 2 && op.intercepts.size() == 1;
    intercepts_ = shares_sum_ ? BothSides(op.intercepts) : op.intercepts;
    return map_.Pack(shares_sum_ ? BothSides(op.coefficients) : op.coefficients,
                     labels.size());
  }

  Result<Plan> Reshape(const Call<LinearClassifierOp>& call) const {
    return Plan{map_.SampleBytes(call.in.x, call.out.y.size())};
  }

  Status Run(const Call<LinearClassifierOp>& call, const Plan& /*plan*/) const {
    const int64_t rows = call.out.y.size();
    float* z = call.out.z.mutable_data<float>();
    map_.Apply(map_.Samples(call.in.x, 0, rows, call.scratch), rows,
               intercepts_, z, call.pool);
    if (map_.outputs() > 1) {
      SetTopLabels(labels_, call.out.z, call.out.y, call.pool);
    } else {
      for (int64_t row = 0; row < rows; ++row) {
        SetLabel(labels_, z[row] > 0 ? 1 : 0, call.out.y, row);
      }
    }
    const PostTransform transform = PostTransformOf(call.op);
    if (shares_sum_ && TakesProbabilities(transform)) {
      for (int64_t row = 0; row < rows; ++row) z[2 * row] += 1;
    }
    Transform(transform, call.out.z, call.pool);
    return Ok();
  }

 private:
  Tensor labels_;
  bool shares_sum_ = false;
  std::vector<float> intercepts_;
  LinearMap<float> map_;
};

}  // namespace tenon::ops
