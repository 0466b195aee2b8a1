// What every kernel of a channel-last convolution is given.

#ifndef TENON_OPS_CPU_CONV_CONV_OPERANDS_H_
#define TENON_OPS_CPU_CONV_CONV_OPERANDS_H_

#include <cstdint>

#include "ops/shared/epilogue.h"

namespace tenon::cpu {

// Weights of shape [groups * filters, channels, kernel...].
struct FilterShape {
  int64_t groups = 1;
  // Both of one group.
  int64_t filters = 0;
  int64_t channels = 0;
  // The product of the kernel's extents, which is positive.
  int64_t taps = 1;
};

template <typename T>
struct ConvOperands {
  const T* input = nullptr;
  const T* packed_filters = nullptr;
  T* output = nullptr;
  // Its rows are output pixels and its columns output channels.
  Epilogue<T> epilogue;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_CONV_OPERANDS_H_
