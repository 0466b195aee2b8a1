#include <bit>

#include "ops/contrib/gather_block_quantized_op.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {
namespace {

Status CheckFormat(const Infer<GatherBlockQuantizedOp>& node) {
  const GatherBlockQuantizedOp& op = node.op;
  const ElementType type = node.in.data.type.element;
  if ((op.block_size != 0 || !IsFloat(type)) &&
      (op.block_size < 16 || !std::has_single_bit<uint64_t>(op.block_size)))
    return Invalid("block_size must be a power of two from 16, not ",
                   op.block_size);
  if (IsFloat(type)) {
    return node.in.zero_points == nullptr
               ? Ok()
               : Invalid("data of ", type, " takes no zero_points");
  }
  if (type != ElementType::kUint8) {
    return op.bits == 4
               ? Ok()
               : Invalid("bits must be 4 for ", type, ", not ", op.bits);
  }
  if (op.bits != 2 && op.bits != 4 && op.bits != 8)
    return Unsupported("bits must be 2, 4 or 8, not ", op.bits);
  const size_t rank = node.in.data.rank();
  if (rank == 1 || op.gather_axis.In(rank) != 0 ||
      op.quantize_axis.In(rank) != rank - 1)
    return Invalid(
        "with uint8 data, gather_axis must be the first axis and quantize_axis "
        "the last of at least two");
  return Ok();
}

}  // namespace

Status InferGatherBlockQuantized(const Infer<GatherBlockQuantizedOp>& node) {
  TENON_TRY(CheckFormat(node));
  const GatherBlockQuantizedOp& op = node.op;
  const ElementType type = node.in.data.type.element;
  const int64_t in_byte = type == ElementType::kUint8 ? 8 / op.bits : 1;
  Dims codes = node.in.data.dims();
  codes.back() = codes.back() * in_byte;
  const size_t gathered = op.gather_axis.In(codes.size()),
               blocked = op.quantize_axis.In(codes.size());

  Dims blocks = codes;
  if (IsFloat(type) && node.in.scales.rank() == codes.size()) {
    for (size_t axis = 0; axis < codes.size(); ++axis) {
      if (!Conflict(node.in.scales.dims()[axis], 1)) blocks[axis] = 1;
    }
  }
  // Rounds up, without overflow at any block size.
  blocks[blocked] =
      FloorDivide(codes[blocked] - 1,
                  op.block_size > 0 ? op.block_size : int64_t{1} << 62) +
      1;
  TENON_TRY(ExpectShape("scales", &node.in.scales, blocks));
  blocks.back() = CeilDivide(blocks.back(), in_byte);
  TENON_TRY(ExpectShape("zero_points", node.in.zero_points, blocks));

  Dims& shape = node.out.output.shape.emplace(codes.slice(0, gathered));
  shape.append(node.in.indices.dims());
  shape.append(codes.slice(gathered + 1));
  return Ok();
}

}  // namespace tenon::ops
