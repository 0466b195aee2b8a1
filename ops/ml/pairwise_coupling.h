// Finds the probabilities of classes that best explain those within each pair,
// by the second method of Wu, Lin and Weng (2004). It stops where LIBSVM does,
// short of convergence, since that is what models are trained and checked with.

#ifndef TENON_OPS_ML_PAIRWISE_COUPLING_H_
#define TENON_OPS_ML_PAIRWISE_COUPLING_H_

#include <cstdint>
#include <span>

namespace tenon::ops {

// In doubles.
constexpr int64_t CouplingWorkspace(int64_t classes) {
  return classes * (classes + 1);
}

// `pairs` has, for (0, 1), (0, 2), ..., (1, 2), ..., the probability of the
// first class given that it is one of the two.
void CouplePairs(std::span<const double> pairs, double* workspace,
                 std::span<float> probabilities);

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_PAIRWISE_COUPLING_H_
