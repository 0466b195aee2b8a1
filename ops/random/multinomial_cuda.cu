#include <algorithm>
#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/bisection.h"
#include "ops/cuda/launch.h"
#include "ops/random/cuda_draws.h"
#include "ops/random/multinomial_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {
namespace {

// A block writes the running sums of a row's weights, and each of its threads
// those of a run of classes. A run starts exactly where the last one ends, so a
// class without weight is never drawn. Logits of +inf share all the weight.
__global__ void AccumulateKernel(cuda::AnyArray logits, int64_t classes,
                                 double* sums, cuda::Faults faults,
                                 std::string_view refusal) {
  __shared__ double of_runs[cuda::kBlock];
  const int64_t run = CeilDiv(classes, cuda::kBlock),
                row = blockIdx.x * classes;
  const int64_t begin = row + threadIdx.x * run,
                end = std::min(begin + run, row + classes);
  double highest = kLowest<double>;
  for (int64_t i = begin; i < end; ++i)
    highest = MaxKeepingNan()(highest, logits.Read<double>(i));
  of_runs[threadIdx.x] = highest;
  __syncthreads();
  for (const double other : of_runs) highest = MaxKeepingNan()(highest, other);
  if (threadIdx.x == 0 && !(highest > kLowest<double>)) faults.Refuse(refusal);
  __syncthreads();
  double sum = 0, before = 0;
  for (int64_t i = begin; i < end; ++i) {
    const double logit = logits.Read<double>(i);
    sums[i] = sum += logit == highest ? 1 : std::exp(logit - highest);
  }
  of_runs[threadIdx.x] = sum;
  __syncthreads();
  for (unsigned i = 0; i < threadIdx.x; ++i) before += of_runs[i];
  for (int64_t i = begin; i < end; ++i) sums[i] += before;
}

}  // namespace

struct MultinomialCuda : CudaSeededKernel<MultinomialOp> {
  // The running sums follow the draws.
  Result<Plan> Reshape(const Call<MultinomialOp>& call) const {
    return Plan{(Count(call) + call.in.input.size()) * sizeof(double)};
  }

  Status Run(const Call<MultinomialOp>& call, const Plan& /*plan*/) const {
    const int64_t classes = call.in.input.shape()[1],
                  samples = call.op.sample_size;
    if (classes == 0) return Invalid("no class can be drawn");
    TENON_ASSIGN(const Draws draws, Draw(call));
    double* const sums = reinterpret_cast<double*>(call.scratch) + Count(call);
    TENON_TRY(cuda::Launch(
        call.stream, AccumulateKernel, call.in.input.shape()[0],
        cuda::AnyArray::Of(&call.in.input), classes, sums, cuda::FaultsOf(call),
        std::string_view("a logit is NaN, or no class can be drawn")));
    void* const y = call.out.output.mutable_raw();
    const bool is_short = call.out.output.type() == ElementType::kInt32;
    return cuda::ForEach(call.stream, Count(call), [=] __device__(int64_t i) {
      const double* const row = sums + i / samples * classes;
      const double point = draws.Uniform(i) * row[classes - 1];
      const int64_t drawn = cuda::FirstWhere(
          classes - 1, [&](int64_t k) { return row[k] > point; });
      if (is_short) {
        static_cast<int32_t*>(y)[i] = drawn;
      } else {
        static_cast<int64_t*>(y)[i] = drawn;
      }
    });
  }
};

}  // namespace tenon::ops
