// How a kernel refuses data that only the GPU can see. It reports the fault,
// goes on harmlessly, and the run fails when its stream is next waited for.

#ifndef TENON_OPS_CUDA_FAULT_H_
#define TENON_OPS_CUDA_FAULT_H_

#include <cstdint>
#include <string_view>

#include "ops/shared/host_device.h"

namespace tenon::cuda {

struct Fault {
  enum class Kind : uint8_t { kNone, kIndex, kCount, kDivision, kValue };

  Kind kind = Kind::kNone;
  std::string_view op;
  int64_t value = 0;
  int64_t limit = 0;
  std::string_view what;  // Of a kValue.
};

struct Faults {
  // Threads that report at once may mix their numbers.
  TENON_HOST_DEVICE void Report(Fault::Kind kind, int64_t value = 0,
                                int64_t limit = 0) const {
    if (first->kind == Fault::Kind::kNone)
      *first = {kind, op, value, limit, {}};
  }

  // `what` is text on the host, which the kernel got as an argument. A kernel
  // has only one, or threads could mix their lengths.
  TENON_HOST_DEVICE void Refuse(std::string_view what) const {
    if (first->kind == Fault::Kind::kNone)
      *first = {Fault::Kind::kValue, op, 0, 0, what};
  }

  // An index that counts from the back if it is negative. Out of range, it
  // gives -1.
  TENON_HOST_DEVICE int64_t Resolve(int64_t index, int64_t extent) const {
    if (index >= -extent && index < extent)
      return index < 0 ? index + extent : index;
    Report(Fault::Kind::kIndex, index, extent);
    return -1;
  }

  Fault* first;  // In pinned memory, which both sides can reach.
  std::string_view op;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_FAULT_H_
