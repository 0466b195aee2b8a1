#include "ops/core/op_table.h"

#include <algorithm>
#include <utility>

namespace tenon {

const KernelDef* KernelSet::For(ElementType type) const {
  for (const TypedKernel& each : kernels) {
    if (each.type == type || each.type == ElementType::kUndefined) {
      return each.kernel;
    }
  }
  return nullptr;
}

const OpEntry* OpTable::Find(std::string_view domain,
                             std::string_view name) const {
  const auto key = [](const OpEntry& entry) {
    return std::pair(entry.def->domain, entry.def->name);
  };
  const auto found =
      std::ranges::equal_range(entries_, std::pair(domain, name), {}, key);
  return found.empty() ? nullptr : &found.front();
}

const KernelSet* OpTable::Kernels(const OpDef& def,
                                  std::string_view backend) const {
  const OpEntry* entry = Find(def.domain, def.name);
  if (entry == nullptr) return nullptr;
  for (const std::string_view wanted : {backend, kPortable}) {
    const auto set =
        std::ranges::find(entry->backends, wanted, &KernelSet::backend);
    if (set != entry->backends.end()) return &*set;
  }
  return nullptr;
}

std::string_view OpTable::LabelToAdd(std::string_view domain,
                                     std::string_view name) const {
  for (const MissingOp& op : missing_) {
    if (op.domain == domain && op.name == name) return op.label;
  }
  return {};
}

std::string AdviseToAdd(std::vector<std::string_view> labels) {
  std::erase(labels, "");
  if (labels.empty()) return "";
  std::ranges::sort(labels);
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  return StrCat("\nadd these to the `ops` of tenon_runtime:\n  \"",
                StrJoin(labels, "\",\n  \""), "\",");
}

}  // namespace tenon
