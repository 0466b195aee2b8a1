// Shifts and scales each row of a matrix to mean 0 and variance 1. It stays
// accurate when a row's mean is far larger than its spread.

#ifndef TENON_OPS_CPU_NORMALIZE_LAYER_NORM_H_
#define TENON_OPS_CPU_NORMALIZE_LAYER_NORM_H_

#include <cstdint>

#include "runtime/thread_pool.h"

namespace tenon::cpu {

template <typename T>
struct LayerNormArguments {
  void Report(int64_t row, double its_mean,
              double its_inverse_deviation) const {
    if (mean != nullptr) mean[row] = static_cast<float>(its_mean);
    if (inverse_deviation != nullptr)
      inverse_deviation[row] = static_cast<float>(its_inverse_deviation);
  }

  int64_t rows;
  int64_t columns;
  double epsilon;  // Added to the variance.
  const T* input;
  T* output;  // May be the input.
  // Optional, one for each column.
  const T* scale = nullptr;
  const T* bias = nullptr;
  // Optional results, one for each row.
  float* mean = nullptr;
  float* inverse_deviation = nullptr;
  // If not, the mean is taken to be 0, which is RMS normalisation.
  bool subtracts_mean = true;
};

void LayerNorm(const LayerNormArguments<float>& arguments, ThreadPool& pool);
void LayerNorm(const LayerNormArguments<double>& arguments, ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_NORMALIZE_LAYER_NORM_H_
