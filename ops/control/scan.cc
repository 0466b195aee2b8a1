#include <vector>

#include "ops/control/batched_scan_op.h"
#include "ops/control/body_facts.h"
#include "ops/control/scan_facts.h"
#include "ops/control/scan_op.h"

namespace tenon::ops {
namespace {

Status CheckAttributes(const ScanOp& op, size_t stacked) {
  const size_t scanned = op.num_scan_inputs;
  TENON_TRY(CheckEntries("scan_input_axes", op.scan_input_axes, scanned));
  TENON_TRY(
      CheckEntries("scan_input_directions", op.scan_input_directions, scanned));
  TENON_TRY(CheckEntries("scan_output_axes", op.scan_output_axes, stacked));
  return CheckEntries("scan_output_directions", op.scan_output_directions,
                      stacked);
}

}  // namespace

Status InferScan(const Infer<ScanOp>& node) {
  const ScanOp& op = node.op;
  const auto& inputs = node.in.initial_state_and_scan_inputs;
  const auto& outputs = node.out.final_state_and_scan_outputs;
  TENON_ASSIGN(const size_t carried,
               CountState(inputs.size(), outputs.size(), op.num_scan_inputs));
  TENON_TRY(CheckAttributes(op, outputs.size() - carried));

  Dim length = Dim::Unknown();
  std::vector<Fact> arguments(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (i < carried) {
      arguments[i] = {inputs[i].type, inputs[i].shape};
    } else {
      const int64_t axis = EntryOrZero(op.scan_input_axes, i - carried);
      TENON_ASSIGN(arguments[i], SliceFact(inputs[i], axis, length));
    }
  }
  TENON_ASSIGN(const std::vector<Fact> results,
               InferScanTrip(node, op.body, arguments, carried));
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (i < carried) {
      outputs[i] = results[i];
    } else {
      const int64_t axis = EntryOrZero(op.scan_output_axes, i - carried);
      TENON_ASSIGN(outputs[i], StackFact(results[i], axis, length));
    }
  }
  return Ok();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): as every upgrade does.
Result<ValueIds> KeepBatchAxis(Draft node, Rewriter& rewriter) {
  return rewriter.Emit(Op(BatchedScanOp::kDef, node.attributes), node.inputs,
                       node.wanted);
}

}  // namespace tenon::ops
