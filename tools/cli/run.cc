#include "tools/cli/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "runtime/text.h"
#include "tools/cli/console.h"
#include "tools/cli/elements.h"
#include "tools/cli/json.h"
#include "tools/cli/output_files.h"

namespace tenon::cli {
namespace {

// Further items of a sequence are only counted.
constexpr size_t kItemsShown = 8;

void PrintElements(const Summary& summary, const std::string& indent) {
  for (const auto& [index, value] : summary.top) {
    fmt::print("{}{}  {}\n", indent, StrCat(index), ToText(value));
  }
  if (!summary.top.empty() || summary.first.empty()) return;
  std::vector<std::string> texts(summary.first.size());
  std::ranges::transform(summary.first, texts.begin(), ToText);
  if (std::ssize(texts) < summary.value.tensor().size()) {
    texts.emplace_back("...");
  }
  fmt::print("{}{}\n", indent, StrJoin(texts, " "));
}

void Print(std::string_view label, const Summary& summary,
           const std::string& indent) {
  fmt::print("{}{}: {}", indent, label, StrCat(summary.value));
  if (const auto& statistics = summary.statistics) {
    fmt::print("  min {}  max {}  mean {:.6g}", ToText(statistics->min),
               ToText(statistics->max), statistics->mean);
  }
  if (summary.nans > 0) fmt::print("  {} NaN", summary.nans);
  fmt::print("\n");

  const std::string inner = indent + "  ";
  PrintElements(summary, inner);
  const std::vector<Summary>& items = summary.items;
  if (summary.value.kind() == Value::Kind::kMap) {
    Print("keys", items[0], inner);
    Print("values", items[1], inner);
    return;
  }
  for (size_t i = 0; i < std::min(items.size(), kItemsShown); ++i) {
    Print(StrCat(i), items[i], inner);
  }
  if (items.size() > kItemsShown) {
    fmt::print("{}and {} more\n", inner, items.size() - kItemsShown);
  }
}

void PrintText(const std::vector<OutputReport>& reports) {
  for (const auto& [name, summary, files] : reports) {
    Print(name, summary, "");
    for (const std::string& file : files) fmt::print("  saved {}\n", file);
  }
}

}  // namespace

Status Run(const RunArguments& arguments) {
  TENON_ASSIGN(const Session session,
               Session::Load(arguments.model, arguments.session));
  PrintWarnings(session.warnings());
  TENON_ASSIGN(auto inputs, ReadInputs(session, arguments.inputs));
  if (arguments.random) {
    TENON_TRY(AddRandomInputs(session, arguments.session.dims, inputs));
  }
  TENON_ASSIGN(const auto outputs, session.Run(inputs));

  std::vector<OutputReport> reports;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::string& name = session.outputs()[i].name;
    if (std::ranges::count(reports, name, &OutputReport::name) > 0) continue;
    reports.push_back({name, Summarize(outputs[i], arguments.top)});
    if (arguments.output_dir.empty()) continue;
    TENON_ASSIGN(reports.back().files,
                 SaveOutput(arguments.output_dir, name, i, outputs[i]));
  }
  arguments.json ? PrintJson(reports) : PrintText(reports);
  return Ok();
}

}  // namespace tenon::cli
