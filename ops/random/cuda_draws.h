// The random numbers of one run of a node on the GPU.
//
// A seed promises the CPU's sequence, in which each number follows from the
// last. So a node with a seed draws on the host, and copies the numbers over.
// Any other draws only a key there, from which each thread makes its own
// number.

#ifndef TENON_OPS_RANDOM_CUDA_DRAWS_H_
#define TENON_OPS_RANDOM_CUDA_DRAWS_H_

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "ops/core/kernel.h"
#include "ops/random/random_source.h"
#include "ops/random/seeded_kernel.h"

namespace tenon::ops {

struct Draws {
  enum class Kind : uint8_t { kUniform, kNormal };

  // A seeded node's numbers go to the start of the scratch space.
  static Result<Draws> Make(const RandomSource& source, bool seeded, Kind kind,
                            int64_t count, const KernelCall& call);

  // As RandomSource::Turn gives them.
  __device__ double Uniform(int64_t i) const {
    return drawn != nullptr ? drawn[i] : Generate(i);
  }
  __device__ double Normal(int64_t i) const {
    if (drawn != nullptr) return drawn[i];
    // Box and Muller's method.
    return std::sqrt(-2 * std::log(1 - Generate(2 * i))) *
           std::cos(2 * std::numbers::pi * Generate(2 * i + 1));
  }

  // The i-th number of SplitMix64, which needs none of those before it.
  __device__ double Generate(uint64_t i) const {
    uint64_t bits = key + i * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
  }

  const double* drawn;
  uint64_t key;
};

// The base of a kernel that draws a number for each element of its first
// output.
template <typename O>
struct CudaSeededKernel : SeededKernel<O> {
  struct Plan {
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<O>& call) const {
    return Plan{call.op.seed ? Count(call) * sizeof(double) : 0};
  }

  Result<Draws> Draw(const Call<O>& call,
                     Draws::Kind kind = Draws::Kind::kUniform) const {
    return Draws::Make(this->source, call.op.seed.has_value(), kind,
                       Count(call), call);
  }

  static int64_t Count(const KernelCall& call) {
    return call.outputs[0]->tensor().size();
  }
};

Status FillNormal(Draws draws, float mean, float scale, Tensor& output,
                  Stream& stream);
Status FillUniform(Draws draws, float low, float high, Tensor& output,
                   Stream& stream);

template <typename O>
struct CudaNormalKernel : CudaSeededKernel<O> {
  Status Run(const Call<O>& call,
             const typename CudaSeededKernel<O>::Plan& /*plan*/) const {
    TENON_ASSIGN(const Draws draws, this->Draw(call, Draws::Kind::kNormal));
    return FillNormal(draws, call.op.mean, call.op.scale, call.out.output,
                      call.stream);
  }
};

template <typename O>
struct CudaUniformKernel : CudaSeededKernel<O> {
  Status Run(const Call<O>& call,
             const typename CudaSeededKernel<O>::Plan& /*plan*/) const {
    TENON_ASSIGN(const Draws draws, this->Draw(call));
    return FillUniform(draws, call.op.low, call.op.high, call.out.output,
                       call.stream);
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_CUDA_DRAWS_H_
