// Cuts tensors along an axis and puts them together, on whichever device they
// are.

#ifndef TENON_OPS_CONTROL_SLICES_H_
#define TENON_OPS_CONTROL_SLICES_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// Copies all of `part` into `whole`, from position `begin` of an axis on. The
// part has the other extents of the whole, and may lack the axis itself.
Status WriteSlices(const KernelCall& call, const Tensor& part, Tensor& whole,
                   size_t axis, int64_t begin);

// `count` positions of an axis. They share the memory of `whole` if they are
// contiguous in it.
Result<Tensor> Slices(const KernelCall& call, const Tensor& whole, size_t axis,
                      int64_t begin, int64_t count);

// The same for one position, without the axis.
Result<Tensor> SliceAt(const KernelCall& call, const Tensor& whole, size_t axis,
                       int64_t position);

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTROL_SLICES_H_
