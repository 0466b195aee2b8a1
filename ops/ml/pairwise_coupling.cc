#include "ops/ml/pairwise_coupling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tenon::ops {
namespace {

constexpr int kMostSweeps = 100;
constexpr double kTolerance = 0.005;  // Divided among the classes.
constexpr double kLeastProbability = 1e-7;

// The symmetric matrix Q for which p'Qp is the sum, over pairs, of
// (r[j][i] p[i] - r[i][j] p[j])^2.
void FillLoss(std::span<const double> pairs, int64_t classes, double* loss) {
  std::fill_n(loss, classes * classes, 0);
  auto pair = pairs.begin();
  for (int64_t i = 0; i < classes; ++i) {
    for (int64_t j = i + 1; j < classes; ++j) {
      const double first =
          std::clamp(*pair++, kLeastProbability, 1 - kLeastProbability);
      const double second = 1 - first;
      loss[i * classes + i] += second * second;
      loss[j * classes + j] += first * first;
      loss[i * classes + j] = loss[j * classes + i] = -first * second;
    }
  }
}

}  // namespace

// Minimises p'Qp, with p summing to one, a coordinate at a time. At the
// minimum, each element of Qp equals p'Qp.
void CouplePairs(std::span<const double> pairs, double* workspace,
                 std::span<float> probabilities) {
  const int64_t classes = std::ssize(probabilities);
  const std::span<double> p(workspace, classes);
  double* loss = workspace + classes;
  FillLoss(pairs, classes, loss);
  std::ranges::fill(p, 1.0 / classes);
  const auto slope = [&](int64_t i) {
    return std::inner_product(p.begin(), p.end(), loss + i * classes, 0.0);
  };

  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    double total = 0;
    for (int64_t i = 0; i < classes; ++i) total += p[i] * slope(i);
    bool settled = true;
    for (int64_t i = 0; settled && i < classes; ++i) {
      settled = std::abs(slope(i) - total) < kTolerance / classes;
    }
    if (settled) break;

    for (int64_t i = 0; i < classes; ++i) {
      const double own = slope(i);
      const double step = (total - own) / loss[i * classes + i];
      const double shrink = 1 / (1 + step);
      total = (total + step * (own + total)) * shrink * shrink;
      p[i] += step;
      for (double& each : p) each *= shrink;
    }
  }
  std::ranges::copy(p, probabilities.begin());
}

}  // namespace tenon::ops
