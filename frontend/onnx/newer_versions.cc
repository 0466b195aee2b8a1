#include "frontend/onnx/newer_versions.h"

#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

namespace tenon::onnx {
namespace {

// Those of ONNX 1.24.
constexpr std::pair<std::string_view, int64_t> kNewestOpsets[] = {
    {"", 29},
    {"ai.onnx.ml", 5},
    {"ai.onnx.preview", 1},
    {"ai.onnx.preview.training", 1},
    // ONNX Runtime's and Tenon's own have had only one version.
    {"com.microsoft", 1},
    {"tenon", 1},
};
constexpr int64_t kNewestIrVersion = 14;

using Stamps = std::set<std::string>;

void Note(std::string_view what, int64_t stated, int64_t known,
          Stamps& stamps) {
  if (stated > known)
    stamps.insert(
        StrCat(what, " ", stated, " (Tenon knows up to ", known, ")"));
}

void NoteOpset(std::string_view domain, int64_t opset, Stamps& stamps) {
  for (const auto& [known, newest] : kNewestOpsets) {
    if (known == domain)
      Note(domain.empty() ? "opset" : StrCat(domain, " opset"), opset, newest,
           stamps);
  }
}

// A user's spec may give an operator a version that is ahead of Tenon.
bool HasVersionOfItsOpset(const OperatorUse& use, const OpTable& table) {
  const OpEntry* entry = table.Find(use.domain, use.name);
  const VersionSchema* version =
      entry != nullptr ? entry->def->VersionAt(use.opset) : nullptr;
  return version != nullptr && version->since == use.opset;
}

Stamps NewerOpsetsInUse(const std::vector<OperatorUse>& uses,
                        const OpTable& table) {
  Stamps stamps;
  for (const OperatorUse& use : uses) {
    if (!HasVersionOfItsOpset(use, table))
      NoteOpset(use.domain, use.opset, stamps);
  }
  return stamps;
}

}  // namespace

Status RefuseNewerOpsets(const std::vector<OperatorUse>& uses,
                         const OpTable& table) {
  const Stamps stamps = NewerOpsetsInUse(uses, table);
  if (stamps.empty()) return Ok();
  return Unsupported(
      "the model uses ", StrJoin(stamps, " and "),
      ", where an operator may mean something else; export it for an opset "
      "that Tenon knows, or set the option allow_newer_opsets "
      "(--allow-newer-opsets) to read it as of the newest known");
}

std::optional<std::string> WarningOfNewerVersions(
    const Model& model, const std::vector<OperatorUse>& uses,
    const OpTable& table) {
  Stamps stamps = NewerOpsetsInUse(uses, table);
  for (const auto& [domain, opset] : model.opsets)
    NoteOpset(domain, opset, stamps);
  Note("IR version", model.ir_version, kNewestIrVersion, stamps);
  if (stamps.empty()) return std::nullopt;
  return StrCat("the model has ", StrJoin(stamps, " and "),
                "; its nodes are read as of the newest known");
}

}  // namespace tenon::onnx
