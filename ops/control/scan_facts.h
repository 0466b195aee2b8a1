// The part of the relation that Scan and BatchedScan share.

#ifndef TENON_OPS_CONTROL_SCAN_FACTS_H_
#define TENON_OPS_CONTROL_SCAN_FACTS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/fact.h"
#include "runtime/relation.h"

namespace tenon::ops {

// How many of a node's `inputs` are state, which its `outputs` must cover.
Result<size_t> CountState(size_t inputs, size_t outputs, int64_t scanned);

// An attribute that has one entry for each of `count` operands, or none at all.
Status CheckEntries(std::string_view name, std::span<const int64_t> entries,
                    size_t count);

// An entry of such an attribute.
inline int64_t EntryOrZero(std::span<const int64_t> entries, size_t index) {
  return entries.empty() ? 0 : entries[index];
}

// The outputs of one trip. The first `carried` of them, as of the inputs, are
// the state, which must keep its types and shapes.
Result<std::vector<Fact>> InferScanTrip(const Inference& node, Body body,
                                        std::span<const Fact> inputs,
                                        size_t carried);

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTROL_SCAN_FACTS_H_
