// The loop at the heart of Scan and BatchedScan.

#ifndef TENON_OPS_CONTROL_SCAN_TRIPS_H_
#define TENON_OPS_CONTROL_SCAN_TRIPS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::ops {

struct ScanInput {
  Tensor tensor;
  size_t axis;
  bool reversed;
};

// Takes what a trip gives for one of the outputs that are stacked.
using ScanSink =
    FunctionRef<Status(size_t output, int64_t trip, const Tensor& item)>;

// Runs the body on the first `length` slices of the inputs, and updates the
// state.
Status MakeScanTrips(const KernelCall& call, Body body,
                     std::span<const ScanInput> inputs, int64_t length,
                     std::span<Tensor> state, ScanSink sink);

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTROL_SCAN_TRIPS_H_
