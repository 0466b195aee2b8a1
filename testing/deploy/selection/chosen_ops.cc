// Stands in for the table of any tenon_runtime(ops = ...), without a build for
// each. $CHOSEN_OPS lists the operators, as in " .Add tenon.Linear ".

#include <cstdlib>
#include <string_view>
#include <vector>

#include "ops/core/linked_ops.h"
#include "runtime/base/text.h"
#include "testing/deploy/selection/every_op.h"

namespace tenon {
namespace {

std::vector<OpEntry> ChosenEntries() {
  const std::string_view chosen = std::getenv("CHOSEN_OPS");
  std::vector<OpEntry> entries;
  for (const OpEntry& entry : EveryOp().entries()) {
    const OpDef& def = *entry.def;
    if (chosen.find(StrCat(" ", def.domain, ".", def.name, " ")) != chosen.npos)
      entries.push_back(entry);
  }
  return entries;
}

}  // namespace

OpTable LinkedOps() {
  static const std::vector<OpEntry> kEntries = ChosenEntries();
  return OpTable(kEntries);
}

std::span<const std::string_view> LinkedOpDescriptions() { return {}; }

Result<const Device*> OpenLinkedGpu(bool /*tf32*/) {
  return Unsupported("the table has no GPU");
}

}  // namespace tenon
