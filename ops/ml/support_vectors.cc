#include "ops/ml/support_vectors.h"

#include <algorithm>
#include <cmath>

namespace tenon::ops {
namespace {

// Enough for an efficient product, and few enough to stay in the cache.
constexpr int64_t kMostBlockRows = 24;

template <typename T>
double SquaredNorm(std::span<const T> vector) {
  double sum = 0;
  for (const double each : vector) sum += each * each;
  return sum;
}

}  // namespace

Status SupportVectors::Pack(Kind kind, std::span<const float> parameters,
                            std::span<const float> vectors, int64_t count) {
  kind_ = kind;
  if (parameters.size() == 3) {
    gamma_ = parameters[0];
    offset_ = parameters[1];
    degree_ = parameters[2];
  } else if (!parameters.empty()) {
    return Invalid("`kernel_params` must be gamma, coef0 and degree, but has ",
                   parameters.size(), " items");
  }
  TENON_TRY(vectors_.Pack(vectors, count));
  const int64_t features = vectors_.features();
  for (int64_t i = 0; kind == Kind::kRadial && i < count; ++i) {
    squared_norms_.push_back(
        SquaredNorm(vectors.subspan(i * features, features)));
  }
  return Ok();
}

SupportVectors::Plan SupportVectors::PlanFor(const Tensor& x, int64_t workspace,
                                             int threads) const {
  Plan plan{.rows = x.size() / vectors_.features()};
  plan.block_rows = std::min(plan.rows, kMostBlockRows);
  plan.kernels_offset = vectors_.SampleBytes(x, plan.block_rows);
  plan.workspace_offset = plan.kernels_offset +
                          plan.block_rows * vectors_.outputs() * sizeof(double);
  plan.block_bytes =
      RoundUp(plan.workspace_offset + workspace * sizeof(double), kAlignment);
  plan.scratch_bytes = plan.block_bytes * threads;
  return plan;
}

void SupportVectors::ApplyKernel(std::span<const double> sample,
                                 std::span<double> products) const {
  switch (kind_) {
    case Kind::kLinear:
      return;
    case Kind::kPolynomial:
      for (double& each : products) {
        each = std::pow(gamma_ * each + offset_, degree_);
      }
      return;
    case Kind::kSigmoid:
      for (double& each : products) each = std::tanh(gamma_ * each + offset_);
      return;
    case Kind::kRadial:
      const double norm = SquaredNorm(sample);
      for (size_t i = 0; i < products.size(); ++i) {
        const double distance =
            std::isinf(norm) ? norm
                             : norm - 2 * products[i] + squared_norms_[i];
        products[i] = std::exp(-gamma_ * std::max(distance, 0.0));
      }
  }
}

void SupportVectors::ForEachSample(const KernelCall& call, const Plan& plan,
                                   Visit visit) const {
  const size_t features = vectors_.features();
  const size_t count = vectors_.outputs();
  const auto run_block = [&](int64_t block, int thread) {
    std::byte* scratch = call.scratch + thread * plan.block_bytes;
    auto* kernels = reinterpret_cast<double*>(scratch + plan.kernels_offset);
    auto* workspace =
        reinterpret_cast<double*>(scratch + plan.workspace_offset);
    const int64_t first = block * plan.block_rows;
    const int64_t rows = std::min(plan.block_rows, plan.rows - first);
    const double* samples =
        vectors_.Samples(call.inputs[0]->tensor(), first, rows, scratch);
    // The pool is free to split this product only if there is just one block.
    vectors_.Apply(samples, rows, {}, kernels, call.pool);
    for (int64_t i = 0; i < rows; ++i) {
      const std::span<double> row(kernels + i * count, count);
      ApplyKernel({samples + i * features, features}, row);
      visit(first + i, row, workspace);
    }
  };
  call.pool.ForEach(CeilDiv(plan.rows, plan.block_rows), run_block);
}

}  // namespace tenon::ops
