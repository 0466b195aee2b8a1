#include "frontend/passes/tie_embeddings.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

#include "frontend/passes/constants.h"
#include "frontend/passes/rewrite.h"
#include "ops/contrib/gather_block_quantized_op.h"
#include "ops/cpu/convert/convert.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"
#include "ops/fused/tied_embedding_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::passes {
namespace {

using enum ElementType;

// A lookup in packed weights is slower, which a smaller table would not repay.
constexpr size_t kFewestTableBytes = 128 << 10;

// A branch of a Linear, as the lookup that would read it.
struct Layer {
  ops::TiedEmbeddingOp op;
  InputIds<ops::TiedEmbeddingOp> in;
};

// By their number of columns.
std::multimap<int64_t, Layer> LayersOf(const ir::Graph& graph) {
  std::multimap<int64_t, Layer> layers;
  for (const ir::NodeId id : graph.nodes()) {
    const auto* const op = graph.node(id).op.As<ops::LinearOp>();
    if (op == nullptr) continue;
    const auto in = InputIds<ops::LinearOp>::Of(graph.node(id).inputs);
    for (const auto& branch : ops::BranchesOf(in)) {
      if (*branch.w == kNoValue || !graph.value(*branch.w).is_constant())
        continue;
      layers.emplace(
          ops::ColumnsOf(*op, graph.fact(*branch.w).constant->shape()),
          Layer{{op->transposed, op->bits, op->block_size, op->depth},
                {*branch.w, *branch.w_scale, *branch.w_zero_point, kNoValue}});
    }
  }
  return layers;
}

bool HaveSameBytes(const Tensor& a, const Tensor& b) {
  return a.bytes() == b.bytes() &&
         (a.raw() == b.raw() || std::memcmp(a.raw(), b.raw(), a.bytes()) == 0);
}

void ReadFloats(const Tensor& tensor, int64_t first, int64_t count, void* out) {
  cpu::Convert(tensor.type(), tensor.raw() + first * SizeOf(tensor.type()),
               kFloat32, out, count);
}

// Whether two matrices of floats hold the same numbers, to the bit, whatever
// their types. `b` is transposed first if it is `turned`.
bool HaveSameNumbers(const Tensor& a, const Tensor& b, bool turned) {
  constexpr int64_t kBand = 256;
  const auto is_matrix = [](const Tensor& each) {
    return each.rank() == 2 && IsFloat(each.type()) &&
           (SizeOf(each.type()) == 2 || each.type() == kFloat32);
  };
  if (!is_matrix(a) || !is_matrix(b) || a.size() != b.size() ||
      a.shape()[0] != b.shape()[turned ? 1 : 0])
    return false;
  const int64_t rows = a.shape()[0], columns = a.shape()[1];
  std::vector<uint32_t> band(std::min(kBand, rows) * columns),
      line(std::max(kBand, columns));
  for (int64_t row = 0; row < rows; row += kBand) {
    const int64_t height = std::min(kBand, rows - row);
    ReadFloats(a, row * columns, height * columns, band.data());
    // Each line of `b` is a column of the band, or else a row.
    const int64_t length = turned ? height : columns;
    for (int64_t i = 0; i < (turned ? columns : height); ++i) {
      ReadFloats(b, turned ? i * rows + row : (row + i) * columns, length,
                 line.data());
      for (int64_t j = 0; j < length; ++j) {
        if (line[j] != band[turned ? j * columns + i : i * columns + j])
          return false;
      }
    }
  }
  return true;
}

// Whether a Gather or a GatherBlockQuantized picks the layer's columns.
// The latter gives whole blocks, which may be longer than a column.
bool ReadsColumns(const ir::Graph& graph, const ir::Node& node,
                  const Layer& layer) {
  const auto constant = [&](ValueId id) -> const Tensor* {
    return id != kNoValue && graph.fact(id).constant ? &*graph.fact(id).constant
                                                     : nullptr;
  };
  const Tensor &table = *constant(node.inputs[0]), &w = *constant(layer.in.w);
  if (const auto* const gather = node.op.As<ops::GatherOp>()) {
    return gather->axis.In(2) == 0 &&
           HaveSameNumbers(table, w, !layer.op.transposed);
  }
  const auto& op = *node.op.As<ops::GatherBlockQuantizedOp>();
  const auto in = InputIds<ops::GatherBlockQuantizedOp>::Of(node.inputs);
  if (table.type() != kUint8 || layer.op.bits != op.bits ||
      layer.op.block_size != op.block_size || !HaveSameBytes(table, w))
    return false;
  const Tensor *scales = constant(in.scales), *zeros = constant(in.zero_points),
               *layer_scales = constant(layer.in.w_scale),
               *layer_zeros = constant(layer.in.w_zero_point);
  const bool zeros_agree =
      zeros != nullptr && layer_zeros != nullptr
          ? layer_zeros->type() == kUint8 && HaveSameBytes(*zeros, *layer_zeros)
          : in.zero_points == kNoValue && layer.in.w_zero_point == kNoValue;
  return zeros_agree && scales != nullptr && layer_scales != nullptr &&
         HaveSameNumbers(*scales, *layer_scales, /*turned=*/false);
}

// The table of a node that looks rows up in a large constant one, or null.
const Tensor* TableOf(const ir::Graph& graph, const ir::Node& node) {
  if (!node.op.Is<ops::GatherOp>() &&
      !node.op.Is<ops::GatherBlockQuantizedOp>())
    return nullptr;
  const std::optional<Tensor>& table = graph.fact(node.inputs[0]).constant;
  return table && table->rank() == 2 && table->bytes() >= kFewestTableBytes &&
                 graph.fact(node.outputs[0]).shape
             ? &*table
             : nullptr;
}

// The value that is the first `depth` elements of each of `rows`: itself, or
// the Slice that is its only reader. kNoValue if there is none.
ValueId FirstElements(const ir::Graph& graph, ValueId rows, int64_t depth) {
  const ir::Value& value = graph.value(rows);
  Dims shape = value.fact.dims();
  if (shape.back() == depth) return rows;
  if (value.is_output || value.users.size() != 1) return kNoValue;
  const ir::Node& slice = graph.node(*value.users.begin());
  if (!slice.op.Is<ops::SliceOp>()) return kNoValue;
  const auto in = InputIds<ops::SliceOp>::Of(slice.inputs);
  const auto is = [&](ValueId id, double number) {
    return id != kNoValue && SoleNumber(graph.fact(id)) == number;
  };
  shape.back() = depth;
  return is(in.starts, 0) && (in.steps == kNoValue || is(in.steps, 1)) &&
                 graph.fact(slice.outputs[0]).shape == shape
             ? slice.outputs[0]
             : kNoValue;
}

}  // namespace

Status TieEmbeddings(ir::Graph& graph, const PassContext& context) {
  if (context.target.backend != ir::kHostBackend) return Ok();
  const std::multimap<int64_t, Layer> layers = LayersOf(graph);
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    const ir::Node& node = graph.node(id);
    const Tensor* const table = TableOf(graph, node);
    if (table == nullptr) return Replacement();
    for (auto [each, end] = layers.equal_range(table->shape()[0]); each != end;
         ++each) {
      Layer layer = each->second;
      if (!ReadsColumns(graph, node, layer)) continue;
      const ValueId replaced = FirstElements(
          graph, node.outputs[0], layer.op.depth.value_or(table->shape()[1]));
      if (replaced == kNoValue) continue;
      layer.in.indices = node.inputs[1];
      ValueId rows = builder.Emit(layer.op, layer.in);
      const ElementType type = graph.fact(replaced).type.element;
      if (type != kFloat32)
        rows = builder.Emit(ops::CastOp{.to = type}, {rows});
      return Replacement{{rows}, {replaced}};
    }
    return Replacement();
  });
}

}  // namespace tenon::passes
