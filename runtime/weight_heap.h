// Memory for weights, which is cheap to fill while a model loads.
//
// A load is bound by the faults that new pages take. So weights lie side by
// side in huge pages, and a packed matrix takes the pages that the original of
// an earlier one has left.

#ifndef TENON_RUNTIME_WEIGHT_HEAP_H_
#define TENON_RUNTIME_WEIGHT_HEAP_H_

#include <cstddef>
#include <memory>

#include "runtime/base/status.h"
#include "runtime/device.h"

namespace tenon {

// While it lives, one thread at a time allocates from it and frees its buffers.
// They may outlive it, and then each goes back to the system when it is freed.
class WeightHeap final : public Allocator {
 public:
  WeightHeap();
  WeightHeap(const WeightHeap&) = delete;
  WeightHeap& operator=(const WeightHeap&) = delete;

  // Small buffers come from the host's allocator.
  Result<Buffer> Allocate(uint64_t bytes) const override;

 private:
  class Regions;

  std::shared_ptr<Regions> regions_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_WEIGHT_HEAP_H_
