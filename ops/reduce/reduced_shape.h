// Which axes a reduction works on, and what is known of its result.

#ifndef TENON_OPS_REDUCE_REDUCED_SHAPE_H_
#define TENON_OPS_REDUCE_REDUCED_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/core/axis.h"
#include "ops/core/relations.h"
#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"
#include "runtime/fact.h"

namespace tenon::ops {

// For each of `rank` axes, whether it is reduced.
Result<SmallVector<bool>> ReducedAxes(std::span<const int64_t> listed,
                                      size_t rank, bool noop_with_empty_axes);

// Nothing if its rank is not known yet. `axes` may be null.
Result<std::optional<Dims>> ReducedShape(const Dims& data, const Fact* axes,
                                         bool keepdims,
                                         bool noop_with_empty_axes);

template <typename O>
Status InferReduction(const Infer<O>& node) {
  TENON_ASSIGN(node.out.reduced.shape,
               ReducedShape(node.in.data.dims(), node.in.axes, node.op.keepdims,
                            node.op.noop_with_empty_axes));
  return Ok();
}

// The shape of the indices that ArgMax or ArgMin finds.
Result<Dims> SearchedShape(const Dims& data, Axis axis, bool keepdims);

// Follows the reduction of a shape to one number, such as its product.
std::optional<Dims> ReducedElements(const Fact& data, const Fact& reduced,
                                    DimOperation operation);

}  // namespace tenon::ops

#endif  // TENON_OPS_REDUCE_REDUCED_SHAPE_H_
