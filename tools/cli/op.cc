#include "tools/cli/op.h"

#include <fmt/base.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

#include "frontend/onnx/operator_census.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "runtime/base/text.h"
#include "tools/cli/console.h"
#include "tools/cli/json.h"
#include "tools/cli/op_doc.h"

namespace tenon::cli {
namespace {

using Docs = std::vector<OpDoc>;

std::string NameOf(const OpDoc& doc) {
  return QualifiedName(doc.domain, doc.name);
}

// The standard's operators first.
Docs ReadDocs() {
  Docs docs(LinkedOpDescriptions().size());
  std::ranges::transform(LinkedOpDescriptions(), docs.begin(), ParseOpDoc);
  std::ranges::sort(docs, {}, [](const OpDoc& doc) {
    return std::pair(doc.domain, doc.name);
  });
  return docs;
}

// Levenshtein's, ignoring case.
size_t Distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const uint8_t letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const bool differs =
          std::tolower(letter) != std::tolower(static_cast<uint8_t>(b[j - 1]));
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + differs}));
    }
  }
  return row.back();
}

// Case and the domain may be left out.
Result<Docs> Named(const Docs& docs, std::string_view name) {
  const auto distance = [name](const OpDoc& doc) {
    return std::min(Distance(name, doc.name), Distance(name, NameOf(doc)));
  };
  const OpDoc& nearest = *std::ranges::min_element(docs, {}, distance);
  if (distance(nearest) == 0) return Docs{nearest};
  if (distance(nearest) <= std::max<size_t>(2, name.size() / 3)) {
    return Invalid("Tenon has no operator \"", name, "\"; did you mean ",
                   NameOf(nearest), "?");
  }
  return Invalid("Tenon has no operator \"", name, "\"; see `tenon op --list`");
}

Result<Docs> UsedBy(Docs docs, const std::string& path) {
  TENON_ASSIGN(const onnx::Model model, onnx::ReadModel(path));
  std::set<std::string> used;
  for (const auto& use : onnx::CountOperators(model, LinkedOps())) {
    used.insert(QualifiedName(use.domain, use.name));
  }
  std::erase_if(docs,
                [&](const OpDoc& doc) { return !used.erase(NameOf(doc)); });
  for (const std::string& name : used) {
    PrintWarnings({EscapedCat("Tenon has no history of ", name)});
  }
  return docs;
}

// Keeps the versions in (after, until], and the operators that have any.
Docs Between(Docs docs, int64_t after, int64_t until) {
  for (OpDoc& doc : docs) {
    std::erase_if(doc.versions, [&](const VersionDoc& version) {
      return version.since <= after || version.since > until;
    });
  }
  std::erase_if(docs, [](const OpDoc& doc) { return doc.versions.empty(); });
  return docs;
}

void PrintMembers(std::string_view title,
                  const std::vector<MemberDoc>& members) {
  if (members.empty()) return;
  fmt::print("\n{}\n", title);
  for (const auto& [name, type, qualities, doc] : members) {
    fmt::print("  {}: {}", name, type);
    if (!qualities.empty()) fmt::print(" ({})", StrJoin(qualities, ", "));
    fmt::print("\n");
    if (!doc.empty()) fmt::print("    {}\n", doc);
  }
}

void PrintHistory(const OpDoc& doc) {
  for (const VersionDoc& version : doc.versions) {
    std::string label = StrCat("opset ", version.since);
    for (const std::string& change : version.changes) {
      fmt::print("  {:8}  {}\n", std::exchange(label, ""), change);
    }
  }
}

void PrintPage(const OpDoc& doc) {
  const VersionDoc& version = doc.versions.back();
  fmt::print("{}, {} opset {}\n{}\n", NameOf(doc),
             version.deprecated ? "deprecated since" : "since", version.since,
             doc.summary);
  PrintMembers("Inputs", version.inputs);
  PrintMembers("Outputs", version.outputs);
  PrintMembers("Attributes", version.attributes);
  if (!version.types.empty()) fmt::print("\nTypes\n");
  for (const auto& [name, types] : version.types) {
    fmt::print("  {}: {}\n", name, types);
  }
  fmt::print("\nKernels\n  {}\n\nHistory\n", StrJoin(doc.kernels, "\n  "));
  PrintHistory(doc);
}

void PrintList(const Docs& docs) {
  size_t width = 0;
  for (const OpDoc& doc : docs) width = std::max(width, NameOf(doc).size());
  for (const OpDoc& doc : docs) {
    fmt::print("{:{}}  {}\n", NameOf(doc), width, doc.summary);
  }
}

void ShowDiff(Docs docs, const OpArguments& arguments) {
  // Each domain numbers its own opsets, and the bare numbers are ONNX's.
  if (arguments.name.empty()) {
    std::erase_if(docs, [](const OpDoc& doc) { return !doc.domain.empty(); });
  }
  const auto [older, newer] = std::ranges::minmax(arguments.diff);
  docs = Between(std::move(docs), older, newer);
  if (arguments.json) return PrintJson(docs);
  if (docs.empty()) {
    fmt::print("No change from opset {} to {}.\n", older, newer);
  }
  for (const OpDoc& doc : docs) {
    fmt::print("{}\n", NameOf(doc));
    PrintHistory(doc);
  }
}

}  // namespace

Status ShowOps(const OpArguments& arguments) {
  Docs docs = ReadDocs();
  if (!arguments.name.empty()) {
    TENON_ASSIGN(docs, Named(docs, arguments.name));
  } else if (!arguments.model.empty()) {
    TENON_ASSIGN(docs, UsedBy(docs, arguments.model));
  }
  if (!arguments.diff.empty()) {
    ShowDiff(docs, arguments);
    return Ok();
  }
  const Docs shown = Between(
      docs, 0, arguments.opset.value_or(std::numeric_limits<int64_t>::max()));
  if (arguments.name.empty()) {
    arguments.json ? PrintJson(shown) : PrintList(shown);
  } else if (shown.empty()) {
    return Invalid(NameOf(docs[0]), " first appears in opset ",
                   docs[0].versions[0].since);
  } else {
    arguments.json ? PrintJson(shown[0]) : PrintPage(shown[0]);
  }
  return Ok();
}

}  // namespace tenon::cli
