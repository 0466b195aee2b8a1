// Measures moments over some axes of a tensor, and rescales it by them.

#ifndef TENON_OPS_CUDA_STANDARDIZE_H_
#define TENON_OPS_CUDA_STANDARDIZE_H_

#include <cmath>
#include <cstdint>

#include "ops/cuda/reduce.h"
#include "ops/shared/scratch.h"

namespace tenon::cuda {

// y = (x - center) * factor + bias
struct Coefficients {
  // What takes values of these moments to mean `bias` and deviation `scale`.
  __device__ static Coefficients Standardizing(double mean, double variance,
                                               double epsilon, double scale,
                                               double bias) {
    return {mean, scale / std::sqrt(variance + epsilon), bias};
  }

  double center;
  double factor;
  double bias;
};

template <typename Source>
__global__ void TabulateKernel(int64_t count, Source source,
                               Coefficients* table) {
  if (const int64_t i = ThreadInGrid(); i < count) table[i] = source(i);
}

template <typename T>
__global__ void RescaleKernel(const __grid_constant__ Nest nest, int64_t count,
                              const Coefficients* table, const T* x, T* y) {
  const int64_t i = ThreadInGrid();
  if (i >= count) return;
  const Coefficients& own = table[nest.At(i)[0]];
  y[i] = Narrow<T>((Widen(x[i]) - own.center) * own.factor + own.bias);
}

// Both halves work on the call's first input, seen under `shape`.
struct Standardizer {
  Standardizer(const Shape& shape, const Shape& pooled_axes,
               const Shape& coefficient_shape)
      : reduction(shape, pooled_axes),
        rescaling(Nest::Broadcasting(shape, {coefficient_shape})),
        coefficient_count(Product(coefficient_shape)) {
    ScratchLayout scratch;
    scratch.AddBytes(reduction.scratch_bytes);
    means.offset = scratch.AddBytes(reduction.outputs * sizeof(double)).offset;
    variances.offset =
        scratch.AddBytes(reduction.outputs * sizeof(double)).offset;
    coefficients.offset =
        scratch.AddBytes(coefficient_count * sizeof(Coefficients)).offset;
    scratch_bytes = scratch.bytes();
  }

  // Fills `means` and `variances`.
  template <typename T>
  Status Measure(const KernelCall& call) const {
    const T* const x = call.inputs[0]->tensor().data<T>();
    double* const mean = means.In(call.scratch);
    const auto terms = static_cast<double>(reduction.terms);
    const auto average = [=] __device__(double sum) { return sum / terms; };
    const auto square = [=] __device__(double value, TermPlace place) {
      return (value - mean[place.output]) * (value - mean[place.output]);
    };
    TENON_TRY(
        Reduce(call, reduction, x, mean, 0.0, Unchanged(), Plus(), average));
    return Reduce(call, reduction, x, variances.In(call.scratch), 0.0, square,
                  Plus(), average);
  }

  // Writes the first output. `source(i)` gives the i-th Coefficients.
  template <typename T, typename Source>
  Status Rescale(const KernelCall& call, Source source) const {
    TENON_TRY(rescaling.Check());
    Coefficients* const table = coefficients.In(call.scratch);
    TENON_TRY(Launch(call.stream, TabulateKernel<Source>,
                     CeilDiv(coefficient_count, kBlock), coefficient_count,
                     source, table));
    return Launch(call.stream, RescaleKernel<T>,
                  CeilDiv(rescaling.steps(), kBlock), rescaling,
                  rescaling.steps(), table, call.inputs[0]->tensor().data<T>(),
                  call.outputs[0]->tensor().mutable_data<T>());
  }

  // Both halves, with coefficients for each channel of each item, and moments
  // for each run of `group_size` of those.
  template <typename T>
  Status NormalizeGroups(const KernelCall& call, const Tensor& scale,
                         const Tensor& bias, int64_t group_size,
                         double epsilon) const {
    TENON_TRY(Measure<T>(call));
    const double *const mean = means.In(call.scratch), *const variance =
                                                           variances.In(
                                                               call.scratch);
    const T *const scales = scale.data<T>(), *const biases = bias.data<T>();
    const int64_t channels = scale.size();
    return Rescale<T>(call, [=] __device__(int64_t plane) {
      const int64_t group = plane / group_size, channel = plane % channels;
      return Coefficients::Standardizing(mean[group], variance[group], epsilon,
                                         Widen(scales[channel]),
                                         Widen(biases[channel]));
    });
  }

  Reduction reduction;
  Nest rescaling;
  int64_t coefficient_count;
  ScratchArray<double> means;
  ScratchArray<double> variances;
  ScratchArray<Coefficients> coefficients;
  size_t scratch_bytes;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_STANDARDIZE_H_
