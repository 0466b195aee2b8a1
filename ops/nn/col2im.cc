#include <algorithm>
#include <optional>

#include "ops/core/window/sliding_window.h"
#include "ops/nn/col2im_op.h"
#include "ops/tensor/stated_shape.h"

namespace tenon::ops {
namespace {

// The number of channels, once the columns are known to fit the blocks.
Result<Dim> CountChannels(const Col2ImOp& op, const Dims& columns,
                          const Dims& images, const Shape& block) {
  SlidingWindow window = SlidingWindow::Of(op);
  window.kernel_shape = block;
  TENON_TRY(CheckWindowList("block_shape", block, block.size()));
  if (std::ranges::count(block, 0) != 0) {
    return Invalid("block_shape ", block, " is empty");
  }
  TENON_ASSIGN(const Dims stops, BlockGridShape(window, images));
  const Dim blocks = Product(stops.slice(2));
  const Dim taps = Product(ToDims(block));
  if (!taps.is_number() || (ToNumbers(stops.slice(2)) && !blocks.is_number())) {
    return Invalid("blocks of shape ", block, " are too large or too many");
  }
  if (Conflict(blocks, columns[2])) {
    return Invalid("the image holds ", blocks, " blocks of shape ", block,
                   ", but the input has ", columns[2]);
  }
  const Dim channels = FloorDivide(columns[1], taps);
  if (Conflict(channels * taps, columns[1])) {
    return Invalid("cannot split columns of ", columns[1],
                   " values into blocks of shape ", block);
  }
  return channels;
}

}  // namespace

Status InferCol2Im(const Infer<Col2ImOp>& node) {
  TENON_ASSIGN(const std::optional<Dims> image,
               StatedShape(node.in.image_shape));
  TENON_ASSIGN(const std::optional<Dims> block,
               StatedShape(node.in.block_shape));
  if (!image) return Ok();
  if (image->empty() || (block && block->size() != image->size())) {
    return Invalid(
        "image_shape and block_shape must have the same length, of 1 or more");
  }
  Dims shape = {node.in.input.dims()[0], Dim::Unknown()};
  shape.append(*image);
  if (const auto numbers = KnownIntegers(node.in.block_shape)) {
    TENON_ASSIGN(shape[1],
                 CountChannels(node.op, node.in.input.dims(), shape, *numbers));
  }
  node.out.output.shape = shape;
  return Ok();
}

}  // namespace tenon::ops
