#include <vector>

#include "ops/control/batched_scan_op.h"
#include "ops/control/body_facts.h"
#include "ops/control/scan_facts.h"

namespace tenon::ops {

Status InferBatchedScan(const Infer<BatchedScanOp>& node) {
  const auto& inputs = node.in.inputs;
  const auto& outputs = node.out.outputs;
  const int64_t scanned = node.op.num_scan_inputs;
  TENON_ASSIGN(const size_t carried,
               CountState(inputs.size(), outputs.size(), scanned));
  TENON_TRY(CheckEntries("directions", node.op.directions, scanned));

  const Fact* lengths = node.in.lengths;
  Dim batch = lengths != nullptr && lengths->shape ? lengths->dims()[0]
                                                   : Dim::Unknown();
  Dim length = Dim::Unknown();
  std::vector<Fact> arguments(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    arguments[i] = inputs[i];
    if (i >= carried) {
      TENON_ASSIGN(arguments[i], SliceFact(arguments[i], 1, length));
    }
    TENON_ASSIGN(arguments[i], SliceFact(arguments[i], 0, batch));
  }
  TENON_ASSIGN(const std::vector<Fact> results,
               InferScanTrip(node, node.op.body, arguments, carried));
  for (size_t i = 0; i < outputs.size(); ++i) {
    TENON_ASSIGN(outputs[i], StackFact(results[i], 0, batch));
    if (i >= carried) {
      TENON_ASSIGN(outputs[i], StackFact(outputs[i], 1, length));
    }
  }
  return Ok();
}

}  // namespace tenon::ops
