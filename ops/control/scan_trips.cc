#include "ops/control/scan_trips.h"

#include <vector>

#include "ops/control/slices.h"

namespace tenon::ops {

Status MakeScanTrips(const KernelCall& call, Body body,
                     std::span<const ScanInput> inputs, int64_t length,
                     std::span<Tensor> state, ScanSink sink) {
  std::vector<Value> arguments;
  std::vector<Value> results;
  for (int64_t trip = 0; trip < length; ++trip) {
    arguments.assign(state.begin(), state.end());
    for (const auto& [tensor, axis, reversed] : inputs) {
      const int64_t position = reversed ? length - 1 - trip : trip;
      TENON_ASSIGN(arguments.emplace_back(),
                   SliceAt(call, tensor, axis, position));
    }
    TENON_TRY(call.services.RunBody(body, arguments, results));
    for (size_t i = 0; i < state.size(); ++i) {
      if (results[i].tensor().shape() != state[i].shape()) {
        return Invalid("carried value ", i, " starts as ", state[i],
                       ", but the body makes it ", results[i]);
      }
      state[i] = results[i].tensor();
    }
    for (size_t i = state.size(); i < results.size(); ++i) {
      TENON_TRY(sink(i - state.size(), trip, results[i].tensor()));
    }
  }
  return Ok();
}

}  // namespace tenon::ops
