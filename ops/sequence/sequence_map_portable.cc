#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/sequence/sequence_map_op.h"

namespace tenon::ops {

struct SequenceMapPortable {
  Status Run(const Call<SequenceMapOp>& call) const {
    const size_t length = call.in.input_sequence.items().size();
    for (const Value& input : call.in.additional_inputs) {
      if (!input.is_tensor() && input.items().size() != length) {
        return Invalid("cannot pair a sequence of ", length, " with ", input);
      }
    }
    std::vector<std::vector<Value>> sequences(call.outputs.size());
    std::vector<Value> arguments;
    std::vector<Value> results;
    for (size_t position = 0; position < length; ++position) {
      arguments.clear();
      for (const Value* input : call.inputs) {
        arguments.push_back(input->is_tensor() ? *input
                                               : input->items()[position]);
      }
      TENON_TRY(call.services.RunBody(call.op.body, arguments, results));
      for (size_t i = 0; i < results.size(); ++i) {
        sequences[i].push_back(std::move(results[i]));
      }
    }
    for (size_t i = 0; i < sequences.size(); ++i) {
      call.out.out_sequence[i] = Value::Sequence(std::move(sequences[i]));
    }
    return Ok();
  }
};

}  // namespace tenon::ops
