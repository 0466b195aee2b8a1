#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/ml/pairwise_coupling.h"
#include "ops/ml/scores.h"
#include "ops/ml/support_vectors.h"
#include "ops/ml/svm_classifier_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

class SVMClassifierCpu {
 public:
  using Plan = SupportVectors::Plan;

  Status Create(const Setup<SVMClassifierOp>& setup) {
    const SVMClassifierOp& op = setup.op;
    labels_ =
        Vocabulary{op.classlabels_ints, op.classlabels_strings}.ToTensor();
    for (const int64_t count : op.vectors_per_class) {
      starts_.push_back(starts_.back() + count);
    }
    return vectors_.Create(op, starts_.back(), labels_.size());
  }

  // The workspace holds the margins, and then the wins or the coupling's own.
  Result<Plan> Reshape(const Call<SVMClassifierOp>& call) const {
    const int64_t workspace =
        is_linear() ? 0
                    : call.op.rho.size() + CouplingWorkspace(labels_.size());
    return vectors_.PlanFor(call.in.x, workspace, call.pool.threads());
  }

  Status Run(const Call<SVMClassifierOp>& call, const Plan& plan) const {
    const SVMClassifierOp& op = call.op;
    const size_t width = call.out.z.shape()[1];
    vectors_.ForEachSample(
        call, plan,
        [&](int64_t row, std::span<const double> kernels, double* workspace) {
          const std::span z(call.out.z.mutable_data<float>() + row * width,
                            width);
          const int64_t label = is_linear()
                                    ? ScoreClasses(op, kernels, z)
                                    : ScorePairs(op, kernels, workspace, z);
          SetLabel(labels_, label, call.out.y, row);
        });
    Transform(PostTransformOf(op), call.out.z, call.pool);
    return Ok();
  }

 private:
  bool is_linear() const { return starts_.back() == 0; }

  // These two fill a row of scores, and return the class that wins.
  static int64_t ScoreClasses(const SVMClassifierOp& op,
                              std::span<const double> sums,
                              std::span<float> z) {
    for (size_t i = 0; i < z.size(); ++i) z[i] = sums[i] + op.rho[0];
    return std::ranges::max_element(z) - z.begin();
  }

  int64_t ScorePairs(const SVMClassifierOp& op, std::span<const double> kernels,
                     double* workspace, std::span<float> z) const {
    const std::span margins(workspace, op.rho.size());
    workspace += margins.size();
    const int64_t winner = HoldContests(op, kernels, margins,
                                        std::span(workspace, labels_.size()));
    if (!op.prob_a.empty()) {
      for (size_t i = 0; i < margins.size(); ++i) {
        margins[i] =
            1 / (1 + std::exp(margins[i] * op.prob_a[i] + op.prob_b[i]));
      }
      CouplePairs(margins, workspace, z);
    } else if (margins.size() == 1) {
      z[0] = -margins[0];
      z[1] = margins[0];
    } else {
      std::ranges::copy(margins, z.begin());
    }
    return winner;
  }

  int64_t HoldContests(const SVMClassifierOp& op,
                       std::span<const double> kernels,
                       std::span<double> margins,
                       std::span<double> wins) const {
    // A vector has a coefficient against each class but its own.
    const auto side = [&](int64_t own, int64_t rival) {
      const int64_t row = rival < own ? rival : rival - 1;
      return std::inner_product(
          kernels.begin() + starts_[own], kernels.begin() + starts_[own + 1],
          op.coefficients.begin() + row * starts_.back() + starts_[own], 0.0);
    };
    std::ranges::fill(wins, 0);
    for (int64_t i = 0, pair = 0; i < std::ssize(wins); ++i) {
      for (int64_t j = i + 1; j < std::ssize(wins); ++j, ++pair) {
        margins[pair] = side(i, j) + side(j, i) + op.rho[pair];
        ++wins[margins[pair] > 0 ? i : j];
      }
    }
    return std::ranges::max_element(wins) - wins.begin();
  }

  Tensor labels_;
  // Where the vectors of each class start, and where the last end.
  std::vector<int64_t> starts_ = {0};
  SupportVectors vectors_;
};

}  // namespace tenon::ops
