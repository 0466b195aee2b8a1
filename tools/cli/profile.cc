#include "tools/cli/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>

#include "frontend/api/engine.h"
#include "tools/cli/console.h"
#include "tools/cli/inputs.h"
#include "tools/cli/json.h"
#include "tools/cli/progress.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {
namespace {

constexpr size_t kNodesShown = 20;

std::vector<Cost> ByOperator(const std::vector<Cost>& nodes) {
  std::vector<Cost> sums;
  for (const Cost& node : nodes) {
    auto sum = std::ranges::find(sums, node.op, &Cost::op);
    if (sum == sums.end()) sum = sums.insert(sum, {node.op});
    sum->calls += node.calls;
    sum->ms += node.ms;
    sum->operations += node.operations;
  }
  return sums;
}

void PrintCosts(std::string_view title, std::span<const Cost> costs,
                double run_ms) {
  fmt::print("\n{:>10} {:>6} {:>8} {:>6}  {}\n", "ms", "share", "GFLOP/s",
             "calls", title);
  for (const Cost& cost : costs) {
    fmt::print("{:10.3f} {:5.1f}% {:>8} {:6g}  {}", cost.ms,
               100 * cost.ms / run_ms,
               cost.operations > 0 ? fmt::format("{:.1f}", cost.gflops()) : "",
               cost.calls, cost.op);
    PrintLine(cost.node.empty() ? ""
                                : StrCat("  ", cost.node, "  ", cost.shapes));
  }
}

void PrintText(const ProfileReport& report) {
  fmt::print("{:.3f} ms a run, the mean of {} on {} thread(s)\n", report.run_ms,
             report.runs, report.threads);
  PrintCosts("operator", report.operators, report.run_ms);
  const size_t shown = std::min(report.nodes.size(), kNodesShown);
  PrintCosts("node", std::span(report.nodes).first(shown), report.run_ms);
  if (shown < report.nodes.size())
    PrintLine("and ", report.nodes.size() - shown, " more, which --json lists");
}

}  // namespace

Status Profile(const ProfileArguments& arguments) {
  TENON_ASSIGN(const Session session,
               Session::Load(arguments.model, arguments.session));
  PrintWarnings(session.warnings());
  TENON_ASSIGN(auto inputs, ReadInputs(session, arguments.inputs));
  TENON_TRY(AddRandomInputs(session, arguments.session.dims, inputs));
  // The first run also plans.
  TENON_TRY(session.Run(inputs).status());

  ProfileReport report = {session.threads(), arguments.runs.value_or(10)};
  StepTimer timer;
  for (Progress progress; progress.done() < report.runs;
       progress.Advance(report.runs)) {
    timer.StartRun(progress.done() + 1 == report.runs);
    TENON_TRY(SessionAccess::EngineOf(session)
                  .Run(inputs, {.observer = &timer})
                  .status());
    report.run_ms += timer.MillisecondsIntoRun() / report.runs;
  }
  if (!arguments.trace.empty())
    TENON_TRY(WriteFile(arguments.trace, {ChromeTrace(timer)}));

  report.nodes = timer.nodes();
  for (Cost& node : report.nodes) {
    for (double* sum : {&node.calls, &node.ms, &node.operations})
      *sum /= report.runs;
  }
  report.operators = ByOperator(report.nodes);
  for (auto* costs : {&report.nodes, &report.operators})
    std::ranges::stable_sort(*costs, std::greater(), &Cost::ms);
  arguments.json ? PrintJson(report) : PrintText(report);
  return Ok();
}

}  // namespace tenon::cli
