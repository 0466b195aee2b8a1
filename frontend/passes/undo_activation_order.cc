#include "frontend/passes/undo_activation_order.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "frontend/passes/rewrite.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::passes {
namespace {

using ops::MatMulNBitsOp;

// The rows by their blocks. Nothing unless they fill each block in turn.
std::optional<std::vector<int64_t>> SortedRows(std::span<const int32_t> blocks,
                                               const MatMulNBitsOp& op) {
  std::vector<int64_t> rows(op.k);
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](int64_t row) { return blocks[row]; });
  for (int64_t k = 0; k < op.k; ++k) {
    if (blocks[rows[k]] != k / op.block_size) return std::nullopt;
  }
  return rows;
}

Result<Tensor> Reordered(const Tensor& codes, const MatMulNBitsOp& op,
                         std::span<const int64_t> rows) {
  TENON_ASSIGN(Tensor sorted, Tensor::Allocate(codes.type(), codes.shape()));
  std::memset(sorted.mutable_raw(), 0, sorted.bytes());
  const uint64_t bits = op.bits, column_bytes = codes.size() / op.n;
  for (int64_t column = 0; column < op.n; ++column) {
    const uint8_t* const from = codes.data<uint8_t>() + column * column_bytes;
    uint8_t* const to = sorted.mutable_data<uint8_t>() + column * column_bytes;
    for (uint64_t k = 0; k < rows.size(); ++k) {
      const uint64_t bit = rows[k] * bits;
      to[k * bits / 8] |= (from[bit / 8] >> bit % 8 & ((1 << bits) - 1))
                          << k * bits % 8;
    }
  }
  return sorted;
}

Replacement InOrder(const ir::Graph& graph, const ir::Node& node,
                    Ledger& ledger, ir::Builder& builder) {
  MatMulNBitsOp op = *node.op.As<MatMulNBitsOp>();
  auto in = InputIds<MatMulNBitsOp>::Of(node.inputs);
  if (in.g_idx == kNoValue || !graph.fact(in.g_idx).constant ||
      !graph.fact(in.b).constant || !graph.fact(in.a).shape)
    return {};
  const auto rows =
      SortedRows(graph.fact(in.g_idx).constant->values<int32_t>(), op);
  if (!rows) return {};
  in.g_idx = kNoValue;
  if (!std::ranges::is_sorted(*rows)) {
    const Tensor& codes = *graph.fact(in.b).constant;
    // The original stays only if another node reads it.
    const int64_t growth =
        graph.value(in.b).users.size() > 1 ? codes.size() : 0;
    if (growth > ledger.spare_bytes) return {};
    const Result<Tensor> sorted = Reordered(codes, op, *rows);
    if (!sorted.ok()) return {};
    ledger.spare_bytes -= growth;
    in.b = builder.Constant(*sorted);
    // A Gather alone would accept an input that is too wide.
    if (const Fact& a = graph.fact(in.a); a.dims().back() != op.k) {
      std::vector<int64_t> target(a.rank());
      target.back() = op.k;
      in.a = builder.Emit(ops::ReshapeOp{}, {in.a, builder.Integers(target)});
    }
    in.a = builder.Emit(ops::GatherOp{-1}, {in.a, builder.Integers(*rows)});
  }
  // ONNX Runtime never rounds the input of a node with `g_idx`.
  op.accuracy_level = 0;
  return {{builder.Emit(op, in)}};
}

}  // namespace

Status UndoActivationOrder(ir::Graph& graph, const PassContext& context) {
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    const ir::Node& node = graph.node(id);
    return node.op.Is<MatMulNBitsOp>()
               ? InOrder(graph, node, context.ledger, builder)
               : Replacement();
  });
}

}  // namespace tenon::passes
