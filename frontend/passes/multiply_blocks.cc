#include "frontend/passes/multiply_blocks.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <map>
#include "frontend/passes/pattern.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/core/permutation.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/quant/dequantize_linear_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using enum ElementType;

// The limits of MatMulNBits.
constexpr int64_t kBlockMultiple = 16, kMostExtent = int64_t{1} << 30;

bool IsSigned(ElementType type) {
  return type == kInt2 || type == kInt4 || type == kInt8;
}

Result<Tensor> Zeros(int64_t lines, int64_t length, int bits) {
  TENON_ASSIGN(Tensor zeros,
               Tensor::Allocate(kUint8, {lines, CeilDiv(length * bits, 8)}));
  std::memset(zeros.mutable_raw(), 0, zeros.bytes());
  return zeros;
}

// The lines along `axis` of a matrix, each packed into the room of `length`
// codes. Signed codes are shifted to start at 0.
Result<Tensor> PackLines(const Tensor& matrix, size_t axis, int64_t length) {
  // So many rows stay in the cache while their columns are read.
  constexpr int64_t kBand = 32;
  const int bits = BitsOf(matrix.type());
  const int64_t count = matrix.shape()[axis], lines = matrix.shape()[1 - axis];
  const int64_t step = axis == 0 ? lines : 1, line_step = axis == 0 ? 1 : count;
  TENON_ASSIGN(Tensor packed, Zeros(lines, length, bits));
  const auto* const codes = reinterpret_cast<const uint8_t*>(matrix.raw());
  const int sign = IsSigned(matrix.type()) ? 1 << (bits - 1) : 0;
  for (int64_t first = 0; first < count; first += kBand) {
    for (int64_t line = 0; line < lines; ++line) {
      uint8_t* const bytes =
          packed.mutable_data<uint8_t>() + line * packed.shape()[1];
      for (int64_t i = first; i < std::min(first + kBand, count); ++i) {
        bytes[i * bits / 8] |= (codes[line * line_step + i * step] ^ sign)
                               << i * bits % 8;
      }
    }
  }
  return packed;
}

// Packs each matrix once, however many nodes read it.
class Packer {
 public:
  explicit Packer(Ledger& ledger) : ledger_(ledger) {}

  // The blocks of `dequantize` lie along `axis`, and so do the terms of each
  // sum.
  Result<InputIds<ops::MatMulNBitsOp>> PackWeights(const ir::Node& dequantize,
                                                   size_t axis,
                                                   const ops::MatMulNBitsOp& op,
                                                   Rewriter& rewriter) {
    const auto in = InputIds<ops::DequantizeLinearOp>::Of(dequantize.inputs);
    const int64_t blocks = CeilDiv(op.k, op.block_size);
    const auto pack = [&](ValueId matrix, int64_t length) {
      return Pack({matrix, axis, op.n, length, static_cast<int>(op.bits)},
                  rewriter);
    };
    TENON_ASSIGN(const ValueId b, pack(in.x, blocks * op.block_size));
    // Without zero points, MatMulNBits takes the middle code for 0.
    ValueId zero_points = kNoValue;
    if (in.x_zero_point != kNoValue ||
        !IsSigned(rewriter.fact(in.x).type.element)) {
      TENON_ASSIGN(zero_points, pack(in.x_zero_point, blocks));
    }
    const ValueId scales = in.x_scale;
    return InputIds<ops::MatMulNBitsOp>{
        .b = b,
        .scales = axis == 1 ? scales
                            : rewriter.Emit(ops::TransposeOp{{1, 0}}, {scales}),
        .zero_points = zero_points};
  }

 private:
  struct Lines {
    ValueId matrix;  // Or kNoValue for zeros.
    size_t axis;
    int64_t count;
    int64_t length;
    int bits;

    auto operator<=>(const Lines&) const = default;
  };

  Result<ValueId> Pack(const Lines& lines, Rewriter& rewriter) {
    if (!packed_.contains(lines)) {
      // Blocks of other sizes pad a matrix to other lengths, each a copy.
      const int64_t bytes = lines.count * CeilDiv(lines.length * lines.bits, 8);
      if (bytes > ledger_.spare_bytes) return Unsupported("no room for a copy");
      ledger_.spare_bytes -= bytes;
      TENON_ASSIGN(const Tensor packed,
                   lines.matrix == kNoValue
                       ? Zeros(lines.count, lines.length, lines.bits)
                       : PackLines(*rewriter.fact(lines.matrix).constant,
                                   lines.axis, lines.length));
      packed_[lines] = packed;
    }
    return rewriter.Constant(packed_[lines]);
  }

  Ledger& ledger_;
  std::map<Lines, Tensor> packed_;
};

Rule BlockedProduct(Packer& packer) {
  const Pattern x = Any(), codes = AnyConstant(), scales = AnyConstant();
  const Pattern weights = Is<ops::DequantizeLinearOp>(codes, scales);
  const Pattern turned = Is<ops::TransposeOp>(weights);
  const auto rewrite = [=, &packer](const Match& match, Rewriter& rewriter) {
    const auto& op = match.op<ops::DequantizeLinearOp>(weights);
    const ir::Node& node = match.node(weights);
    const Tensor& matrix = *match.fact(codes).constant;
    const ElementType type = match.fact(x).type.element;
    const auto is_matrix = [&](ValueId value) {
      return value == kNoValue || (rewriter.fact(value).constant &&
                                   rewriter.fact(value).rank() == 2);
    };
    const size_t axis = match.Has(turned) ? 1 : 0;
    if (op.block_size == 0 || op.block_size % kBlockMultiple != 0 ||
        !std::ranges::all_of(node.inputs, is_matrix) ||
        Axis(op.axis).In(2) != axis || !IsInteger(matrix.type()) ||
        BitsOf(matrix.type()) > 8 || match.fact(scales).type.element != type ||
        (match.Has(turned) &&
         ops::TransposePermutation(match.op<ops::TransposeOp>(turned).perm,
                                   2)[0] == 0))
      return kNoValue;
    const ops::MatMulNBitsOp product = {.k = matrix.shape()[axis],
                                        .n = matrix.shape()[1 - axis],
                                        .block_size = op.block_size,
                                        .bits = BitsOf(matrix.type())};
    // A block that is longer than a line would be padded to its length.
    if (product.n == 0 || product.block_size > product.k ||
        std::max(product.k, product.n) > kMostExtent)
      return kNoValue;
    auto packed = packer.PackWeights(node, axis, product, rewriter);
    if (!packed.ok()) return kNoValue;
    packed->a = match[x];
    return rewriter.Emit(product, *packed);
  };
  return {Is<ops::MatMulOp>(x, Either({weights, turned})), rewrite};
}

}  // namespace

Status MultiplyBlocks(ir::Graph& graph, const PassContext& context) {
  Packer packer(context.ledger);
  return ApplyRules(graph, context, {BlockedProduct(packer)});
}

}  // namespace tenon::passes
