#include "frontend/passes/optimize.h"

#include <algorithm>
#include <string_view>

#include "frontend/ir/verify.h"
#include "frontend/passes/allow_winograd.h"
#include "frontend/passes/cast_before_softmax.h"
#include "frontend/passes/convolve_before_resize.h"
#include "frontend/passes/drop_expands.h"
#include "frontend/passes/expand.h"
#include "frontend/passes/expose_transposes.h"
#include "frontend/passes/fold_constants.h"
#include "frontend/passes/fold_cost.h"
#include "frontend/passes/fold_pads.h"
#include "frontend/passes/form_dense_layers.h"
#include "frontend/passes/fuse_activations.h"
#include "frontend/passes/fuse_attention.h"
#include "frontend/passes/fuse_bottlenecks.h"
#include "frontend/passes/fuse_chains.h"
#include "frontend/passes/fuse_deformable_attention.h"
#include "frontend/passes/fuse_dense_inputs.h"
#include "frontend/passes/fuse_dense_splits.h"
#include "frontend/passes/fuse_epilogues.h"
#include "frontend/passes/fuse_group_norm.h"
#include "frontend/passes/fuse_layer_norm.h"
#include "frontend/passes/fuse_log_softmax.h"
#include "frontend/passes/fuse_mat_mul.h"
#include "frontend/passes/fuse_rotary.h"
#include "frontend/passes/fuse_skip_norms.h"
#include "frontend/passes/hoist_slices.h"
#include "frontend/passes/inline_branches.h"
#include "frontend/passes/join_sibling_layers.h"
#include "frontend/passes/keep_quantized.h"
#include "frontend/passes/make_unsigned.h"
#include "frontend/passes/merge_duplicates.h"
#include "frontend/passes/merge_slices.h"
#include "frontend/passes/move_bytes.h"
#include "frontend/passes/multiply_blocks.h"
#include "frontend/passes/multiply_integers.h"
#include "frontend/passes/narrow_weights.h"
#include "frontend/passes/read_shapes_early.h"
#include "frontend/passes/remove_dead_code.h"
#include "frontend/passes/round_up_total_length.h"
#include "frontend/passes/simplify.h"
#include "frontend/passes/sink_transposes.h"
#include "frontend/passes/split_batch_norm.h"
#include "frontend/passes/split_packed_heads.h"
#include "frontend/passes/stack_loop_outputs.h"
#include "frontend/passes/tie_embeddings.h"
#include "frontend/passes/undo_activation_order.h"
#include "frontend/passes/widen_narrow_floats.h"

namespace tenon::passes {
namespace {

struct Stage {
  std::string_view name;
  Pass pass;
  bool required = false;
};

constexpr Stage kStages[] = {
    {"dead code removal", RemoveDeadCode, /*required=*/true},
    {"expansion", Expand, /*required=*/true},
    // What an expansion built for an unread output would block fusions.
    {"dead code removal", RemoveDeadCode},
    {"casting before Softmax", CastBeforeSoftmax, /*required=*/true},
    {"LogSoftmax fusion", FuseLogSoftmax, /*required=*/true},
    {"making activations unsigned", MakeUnsigned},
    {"integer multiplication", MultiplyIntegers},
    {"block multiplication", MultiplyBlocks},
    {"constant folding", FoldConstants},
    {"undoing activation order", UndoActivationOrder},
    {"branch inlining", InlineBranches},
    {"simplification", Simplify},
    {"moving bytes", MoveBytes},
    {"merging", MergeDuplicates},
    {"dropping Expands", DropExpands},
    {"stacking loop outputs", StackLoopOutputs},
    {"activation fusion", FuseActivations},
    {"rotary fusion", FuseRotary},
    // Before, so that transposes stop at a normalisation of the last axes, and
    // after, for one of the channels, which are last by then.
    {"LayerNormalization fusion", FuseLayerNorm},
    {"GroupNormalization fusion", FuseGroupNorm},
    {"deformable attention fusion", FuseDeformableAttention},
    {"splitting packed heads", SplitPackedHeads},
    {"exposing transposes", ExposeTransposes},
    {"BatchNormalization splitting", SplitBatchNorm},
    {"transpose sinking", SinkTransposes},
    {"reading shapes early", ReadShapesEarly},
    {"merging Slices", MergeSlices},
    {"folding Pads", FoldPads},
    {"convolving before Resize", ConvolveBeforeResize},
    {"LayerNormalization fusion", FuseLayerNorm},
    {"forming dense layers", FormDenseLayers},
    {"epilogue fusion", FuseEpilogues},
    {"keeping quantised", KeepQuantized},
    {"MatMul fusion", FuseMatMul},
    {"attention fusion", FuseAttention},
    {"hoisting slices", HoistSlices},
    {"widening", WidenNarrowFloats, /*required=*/true},
    {"constant folding", FoldConstants},
    {"bottleneck fusion", FuseBottlenecks},
    {"dense input fusion", FuseDenseInputs},
    {"joining sibling layers", JoinSiblingLayers},
    {"dense Split fusion", FuseDenseSplits},
    {"tying embeddings", TieEmbeddings},
    {"narrowing weights", NarrowWeights},
    {"skip normalisation fusion", FuseSkipNorms},
    {"elementwise chain fusion", FuseChains},
    {"allowing Winograd", AllowWinograd},
    {"rounding up total lengths", RoundUpTotalLength},
    {"dead code removal", RemoveDeadCode, /*required=*/true},
};

int64_t ConstantBytes(const ir::Graph& graph) {
  int64_t bytes = 0;
  for (size_t i = 0; i < graph.value_count(); ++i) {
    const ir::Value& value = graph.value(static_cast<ValueId>(i));
    if (value.is_constant()) bytes += StoredBytes(*value.fact.constant);
  }
  return bytes;
}

// Bodies go first, so that what they stop capturing can be erased.
Status ApplyWithin(ir::Graph& graph, const Stage& stage,
                   const PassContext& context) {
  for (const ir::NodeId id : graph.nodes_with_bodies()) {
    for (const ir::Subgraph& body : graph.node(id).bodies) {
      TENON_TRY(ApplyWithin(*body.graph, stage, context));
    }
  }
  // An optimisation trusts that each node's inputs suit it.
  if (graph.has_shape_error() && !stage.required) return Ok();
  return stage.pass(graph, context);
}

}  // namespace

Status Prepare(ir::Graph& graph, const PassContext& context, bool optimize,
               const Specialization& specialize) {
  context.ledger.spare_bytes =
      std::min(context.limits.constant_bytes, INT64_MAX / 2) +
      ConstantBytes(graph);
  context.ledger.spare_work =
      8 * static_cast<double>(context.ledger.spare_bytes);
  for (const Stage& stage : kStages) {
    if (stage.pass == WidenNarrowFloats && specialize)
      TENON_TRY(specialize(graph, context));
    if (!optimize && !stage.required) continue;
    TENON_TRY(ApplyWithin(graph, stage, context));
#ifndef NDEBUG
    TENON_TRY(ir::Verify(graph).At("after ", stage.name));
#endif
  }
  // This turns a fault in a pass into an error rather than a wrong answer.
  return ir::Verify(graph).At("after the passes");
}

}  // namespace tenon::passes
