#include "tools/cli/output_report.h"

#include <algorithm>
#include <string_view>

#include "runtime/base/text.h"
#include "tools/cli/console.h"
#include "tools/cli/elements.h"
#include "tools/cli/output_files.h"
#include "tools/cli/summary.h"

namespace tenon::cli {
namespace {

// Further items of a sequence are only counted.
constexpr size_t kItemsShown = 8;

// The rest of the tensor's line, and then some elements.
void PrintTensor(const Tensor& tensor, int64_t top, std::string_view indent) {
  const Summary summary = Summarize(tensor, top);
  if (const auto& statistics = summary.statistics) {
    Print("  min ", TextAt(tensor, statistics->min), "  max ",
          TextAt(tensor, statistics->max), "  mean ", statistics->mean);
  }
  if (summary.nans > 0) Print("  ", summary.nans, " NaN");
  PrintVerbatim("\n");
  for (const int64_t offset : summary.top)
    PrintLine(indent, IndexAt(tensor.shape(), offset), "  ",
              TextAt(tensor, offset));
  if (!summary.top.empty() || summary.leading == 0) return;
  for (int64_t offset = 0; offset < summary.leading; ++offset)
    Print(offset == 0 ? indent : " ", TextAt(tensor, offset));
  PrintVerbatim(summary.leading < tensor.size() ? " ...\n" : "\n");
}

void PrintValue(std::string_view label, const Value& value, int64_t top,
                std::string_view indent) {
  Print(indent, label, ": ", value);
  const std::string inner = StrCat(indent, "  ");
  if (value.is_tensor()) return PrintTensor(value.tensor(), top, inner);
  PrintVerbatim("\n");
  const std::span<const Value> items = value.items();
  if (value.kind() == Value::Kind::kMap) {
    PrintValue("keys", items[0], top, inner);
    PrintValue("values", items[1], top, inner);
    return;
  }
  for (size_t i = 0; i < std::min(items.size(), kItemsShown); ++i)
    PrintValue(StrCat(i), items[i], top, inner);
  if (items.size() > kItemsShown)
    PrintLine(inner, "and ", items.size() - kItemsShown, " more");
}

}  // namespace

Result<std::vector<OutputReport>> ReportOutputs(
    std::span<const ValueInfo> infos, std::span<const Value> outputs,
    const ReportOptions& options, NpyWriter write) {
  std::vector<OutputReport> reports;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::string& name = infos[i].name;
    if (std::ranges::count(reports, name, &OutputReport::name) > 0) continue;
    reports.push_back({name, &outputs[i], options.top});
    if (options.output_dir.empty()) continue;
    TENON_ASSIGN(reports.back().files,
                 SaveOutput(options.output_dir, name, i, outputs[i], write));
  }
  return reports;
}

void PrintText(const std::vector<OutputReport>& reports) {
  for (const auto& [name, value, top, files] : reports) {
    PrintValue(name, *value, top, "");
    for (const std::string& file : files) PrintLine("  saved ", file);
  }
}

}  // namespace tenon::cli
