// The kernels that RandomNormal and RandomUniform share with their Like forms.

#ifndef TENON_OPS_RANDOM_CPU_DISTRIBUTIONS_H_
#define TENON_OPS_RANDOM_CPU_DISTRIBUTIONS_H_

#include "ops/core/kernel.h"
#include "ops/random/random_source.h"
#include "ops/random/seeded_kernel.h"

namespace tenon::ops {

void FillNormal(const RandomSource& source, float mean, float scale,
                Tensor& output);

void FillUniform(const RandomSource& source, float low, float high,
                 Tensor& output);

template <typename O>
struct NormalKernel : SeededKernel<O> {
  Status Run(const Call<O>& call) const {
    FillNormal(this->source, call.op.mean, call.op.scale, call.out.output);
    return Ok();
  }
};

template <typename O>
struct UniformKernel : SeededKernel<O> {
  Status Run(const Call<O>& call) const {
    FillUniform(this->source, call.op.low, call.op.high, call.out.output);
    return Ok();
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_CPU_DISTRIBUTIONS_H_
