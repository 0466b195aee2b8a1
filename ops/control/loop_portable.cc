#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "ops/control/loop_op.h"
#include "ops/control/stack.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

class LoopPortable {
 public:
  Status Run(const Call<LoopOp>& call) const {
    const auto& outputs = call.out.v_final_and_scan_outputs;
    const size_t carried = call.in.v_initial.size();
    std::vector<Value> arguments(kStateInput);
    for (const Value& each : call.in.v_initial) arguments.push_back(each);
    std::vector<Stack> stacks(outputs.size() - carried,
                              Stack(call, /*axis=*/0, /*capacity=*/1));

    TENON_ASSIGN(const int64_t trips, MakeTrips(call, arguments, stacks));

    for (size_t i = 0; i < carried; ++i) {
      outputs[i] = std::move(arguments[kStateInput + i]);
    }
    for (size_t i = 0; i < stacks.size(); ++i) {
      TENON_TRY(stacks[i].Finish(trips, outputs[carried + i].tensor()));
    }
    return Ok();
  }

 private:
  // Where the state starts among the body's inputs, and among its outputs.
  static constexpr size_t kStateInput = 2;
  static constexpr size_t kStateOutput = 1;

  // Returns how many it made.
  static Result<int64_t> MakeTrips(const Call<LoopOp>& call,
                                   std::vector<Value>& arguments,
                                   std::vector<Stack>& stacks) {
    const int64_t limit = call.in.m != nullptr
                              ? *call.in.m->data<int64_t>()
                              : std::numeric_limits<int64_t>::max();
    // The standard's table ignores the body's condition if there is no such
    // input. Exporters rely on it for `break`, and ONNX Runtime obeys it.
    bool condition = call.in.cond == nullptr || *call.in.cond->data<bool>();
    std::vector<Value> results;
    int64_t trip = 0;
    for (; trip < limit && condition; ++trip) {
      arguments[0] = Tensor::Scalar(trip);
      arguments[1] = Tensor::Scalar(condition);
      TENON_TRY(call.services.RunBody(call.op.body, arguments, results));
      TENON_ASSIGN(condition, ReadCondition(call, results[0].tensor()));
      auto result = results.begin() + kStateOutput;
      for (size_t i = kStateInput; i < arguments.size(); ++i) {
        arguments[i] = std::move(*result++);
      }
      for (Stack& stack : stacks) {
        TENON_TRY(stack.Set(trip, (result++)->tensor()));
      }
    }
    return trip;
  }

  static Result<bool> ReadCondition(const KernelCall& call,
                                    const Tensor& condition) {
    if (condition.size() != 1) {
      return Invalid("the body's condition must have one element, but is ",
                     condition);
    }
    TENON_ASSIGN(const Tensor on_host, call.services.MoveTo(Host(), condition));
    return *on_host.data<bool>();
  }
};

}  // namespace tenon::ops
