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

// It serves the thread that made it. Its buffers may outlive it, and from then
// on each goes back to the system when it is freed.
class WeightHeap {
 public:
  WeightHeap();
  WeightHeap(const WeightHeap&) = delete;
  WeightHeap& operator=(const WeightHeap&) = delete;
  ~WeightHeap();

  // From this thread's heap. Without one, or if they are few, from the host.
  static Result<Buffer> Allocate(size_t bytes);

 private:
  class Regions;

  std::unique_ptr<Regions> regions_;
  WeightHeap* outer_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_WEIGHT_HEAP_H_
