#include <vector>

#include "ops/control/scan_facts.h"
#include "ops/control/scan_op.h"
#include "ops/control/scan_trips.h"
#include "ops/control/stack.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

struct ScanPortable {
  Status Run(const Call<ScanOp>& call) const {
    const ScanOp& op = call.op;
    const auto& inputs = call.in.initial_state_and_scan_inputs;
    const auto& outputs = call.out.final_state_and_scan_outputs;
    const size_t carried = inputs.size() - op.num_scan_inputs;

    std::vector<Tensor> state(carried);
    for (size_t i = 0; i < carried; ++i) state[i] = inputs[i];
    std::vector<ScanInput> scanned(op.num_scan_inputs);
    for (size_t i = 0; i < scanned.size(); ++i) {
      const Tensor& input = inputs[carried + i];
      scanned[i] = {input,
                    Axis(EntryOrZero(op.scan_input_axes, i)).In(input.rank()),
                    EntryOrZero(op.scan_input_directions, i) != 0};
    }
    const int64_t length = scanned[0].tensor.shape()[scanned[0].axis];
    std::vector<Stack> stacks;
    for (size_t i = 0; carried + i < outputs.size(); ++i) {
      stacks.emplace_back(call, EntryOrZero(op.scan_output_axes, i), length);
    }

    const auto sink = [&](size_t output, int64_t trip, const Tensor& item) {
      const bool reversed = EntryOrZero(op.scan_output_directions, output) != 0;
      return stacks[output].Set(reversed ? length - 1 - trip : trip, item);
    };
    TENON_TRY(MakeScanTrips(call, op.body, scanned, length, state, sink));

    for (size_t i = 0; i < carried; ++i) outputs[i] = state[i];
    for (size_t i = 0; i < stacks.size(); ++i) {
      TENON_TRY(stacks[i].Finish(length, outputs[carried + i]));
    }
    return Ok();
  }
};

}  // namespace tenon::ops
