#include "ops/control/scan_facts.h"

#include "ops/control/body_facts.h"
#include "ops/core/expected_shape.h"

namespace tenon::ops {
namespace {

bool MayBeAlike(const Fact& a, const Fact& b) {
  if (a.type != b.type) return false;
  return !a.shape || !b.shape || MayBeEqual(a.dims(), b.dims());
}

}  // namespace

Result<size_t> CountState(size_t inputs, size_t outputs, int64_t scanned) {
  if (static_cast<size_t>(scanned) > inputs) {
    return Invalid("`num_scan_inputs` is ", scanned, ", but there are only ",
                   inputs, " inputs");
  }
  const size_t carried = inputs - scanned;
  if (outputs < carried) {
    return Invalid("it carries ", carried, " values, but has only ", outputs,
                   " outputs");
  }
  return carried;
}

Status CheckEntries(std::string_view name, std::span<const int64_t> entries,
                    size_t count) {
  if (entries.empty() || entries.size() == count) return Ok();
  return Invalid("`", name, "` has ", entries.size(), " entries, but needs ",
                 count);
}

Result<std::vector<Fact>> InferScanTrip(const Inference& node, Body body,
                                        std::span<const Fact> inputs,
                                        size_t carried) {
  TENON_ASSIGN(std::vector<Fact> results,
               InferBodyOf(node, body, inputs, node.outputs.size()));
  for (size_t i = 0; i < carried; ++i) {
    if (!MayBeAlike(inputs[i], results[i])) {
      return Invalid("carried value ", i, " starts as ", inputs[i],
                     ", but the body makes it ", results[i]);
    }
    results[i] = {inputs[i].type, inputs[i].shape};
  }
  return results;
}

}  // namespace tenon::ops
