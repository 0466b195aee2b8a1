#include "tools/cli/output_report.h"

#include <algorithm>
#include <string_view>

#include "runtime/base/text.h"
#include "tools/cli/console.h"
#include "tools/cli/elements.h"
#include "tools/cli/output_files.h"

namespace tenon::cli {
namespace {

// Further items of a sequence are only counted.
constexpr size_t kItemsShown = 8;

void PrintElements(const Summary& summary, std::string_view indent) {
  for (const auto& [index, value] : summary.top) {
    PrintLine(indent, index, "  ", ToText(value));
  }
  if (!summary.top.empty() || summary.first.empty()) return;
  std::string_view before = indent;
  for (const Element& element : summary.first) {
    Print(before, ToText(element));
    before = " ";
  }
  PrintLine(std::ssize(summary.first) < summary.value.tensor().size() ? " ..."
                                                                      : "");
}

void PrintSummary(std::string_view label, const Summary& summary,
                  std::string_view indent) {
  Print(indent, label, ": ", summary.value);
  if (const auto& statistics = summary.statistics) {
    Print("  min ", ToText(statistics->min), "  max ", ToText(statistics->max),
          "  mean ", statistics->mean);
  }
  if (summary.nans > 0) Print("  ", summary.nans, " NaN");
  Print("\n");

  const std::string inner = StrCat(indent, "  ");
  PrintElements(summary, inner);
  const std::vector<Summary>& items = summary.items;
  if (summary.value.kind() == Value::Kind::kMap) {
    PrintSummary("keys", items[0], inner);
    PrintSummary("values", items[1], inner);
    return;
  }
  for (size_t i = 0; i < std::min(items.size(), kItemsShown); ++i) {
    PrintSummary(StrCat(i), items[i], inner);
  }
  if (items.size() > kItemsShown) {
    PrintLine(inner, "and ", items.size() - kItemsShown, " more");
  }
}

}  // namespace

Result<std::vector<OutputReport>> ReportOutputs(
    std::span<const ValueInfo> infos, std::span<const Value> outputs,
    const ReportOptions& options) {
  std::vector<OutputReport> reports;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::string& name = infos[i].name;
    if (std::ranges::count(reports, name, &OutputReport::name) > 0) continue;
    reports.push_back({name, Summarize(outputs[i], options.top)});
    if (options.output_dir.empty()) continue;
    TENON_ASSIGN(reports.back().files,
                 SaveOutput(options.output_dir, name, i, outputs[i]));
  }
  return reports;
}

void PrintText(const std::vector<OutputReport>& reports) {
  for (const auto& [name, summary, files] : reports) {
    PrintSummary(name, summary, "");
    for (const std::string& file : files) PrintLine("  saved ", file);
  }
}

}  // namespace tenon::cli
