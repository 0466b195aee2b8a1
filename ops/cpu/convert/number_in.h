// Reads a tensor of one element, whatever its numeric type.

#ifndef TENON_OPS_CPU_CONVERT_NUMBER_IN_H_
#define TENON_OPS_CPU_CONVERT_NUMBER_IN_H_

#include "ops/cpu/convert/convert.h"
#include "runtime/tensor.h"

namespace tenon::cpu {

template <typename T = double>
T NumberIn(const Tensor& tensor) {
  T number;
  Convert(tensor.type(), tensor.raw(), kElementTypeOf<T>, &number, 1);
  return number;
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONVERT_NUMBER_IN_H_
