// Evaluates a support vector machine's kernel between each sample and each
// support vector.
//
// All is in double: a squared distance comes from a matrix product as
// |x|^2 - 2 x.v + |v|^2, which in float cancels to noise on unscaled features.

#ifndef TENON_OPS_ML_SUPPORT_VECTORS_H_
#define TENON_OPS_ML_SUPPORT_VECTORS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ops/ml/linear_map.h"
#include "runtime/base/function_ref.h"
#include "runtime/kernel.h"

namespace tenon::ops {

class SupportVectors {
 public:
  // The specs list the names in this order.
  enum class Kind : uint8_t { kLinear, kPolynomial, kRadial, kSigmoid };

  // Is given a sample's kernel values, and workspace that is its own meanwhile.
  using Visit = FunctionRef<void(int64_t row, std::span<const double> kernels,
                                 double* workspace)>;

  // How a run's scratch is shared out.
  struct Plan {
    int64_t rows;
    int64_t block_rows;
    uint64_t kernels_offset;
    uint64_t workspace_offset;
    uint64_t block_bytes;
    uint64_t scratch_bytes;
  };

  // With a `count` of zero the model is linear: its `linear_rows` rows of
  // coefficients stand for the vectors, so the kernel values are its scores.
  template <typename O>
  Status Create(const O& op, int64_t count, int64_t linear_rows) {
    if (count == 0)
      return Pack(Kind::kLinear, {}, op.coefficients, linear_rows);
    return Pack(static_cast<Kind>(op.kernel_type), op.kernel_params,
                op.support_vectors, count);
  }

  // `workspace` counts doubles.
  Plan PlanFor(const Tensor& x, int64_t workspace, int threads) const;

  // Visits each sample of the first input, on any thread.
  void ForEachSample(const KernelCall& call, const Plan& plan,
                     Visit visit) const;

 private:
  Status Pack(Kind kind, std::span<const float> parameters,
              std::span<const float> vectors, int64_t count);
  void ApplyKernel(std::span<const double> sample,
                   std::span<double> products) const;

  Kind kind_ = Kind::kLinear;
  double gamma_ = 0;
  double offset_ = 0;
  double degree_ = 0;
  LinearMap<double> vectors_;
  std::vector<double> squared_norms_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_SUPPORT_VECTORS_H_
