#include "tools/cli/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "runtime/executor/step_observer.h"
#include "runtime/path_log.h"
#include "tenon/tenon.h"
#include "tools/cli/console.h"
#include "tools/cli/inputs.h"
#include "tools/cli/json.h"
#include "tools/cli/progress.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {
namespace {

constexpr size_t kNodesShown = 20;

// Notes in each node how its range was queued last.
class ReplayWatcher final : public StepObserver {
 public:
  explicit ReplayWatcher(std::vector<Cost>& nodes) {
    for (Cost& node : nodes) nodes_[node.step] = &node;
  }

  void AfterCaptureRange(std::span<const Blueprint::Step> steps,
                         Queueing queueing) override {
    constexpr std::string_view kBetween = " + ";
    const std::string paths = StrCat(kBetween, paths_.Take());
    const std::string last =
        paths.substr(paths.rfind(kBetween) + kBetween.size());
    for (const Blueprint::Step& step : steps) {
      const auto found = nodes_.find(&step);
      if (found == nodes_.end()) continue;
      found->second->replayed = queueing == Queueing::kReplayed;
      found->second->capture_failure =
          queueing == Queueing::kRefused ? last : "";
    }
  }

 private:
  std::map<const Blueprint::Step*, Cost*> nodes_;
  PathLog paths_;
};

// A timed step is queued alone, so only other runs can tell.
Status FindReplays(const Session& session,
                   const std::vector<NamedValue>& inputs,
                   std::vector<Cost>& nodes) {
  // The second captures, and the third tries once more if that was spoilt.
  constexpr int kRuns = 3;
  ReplayWatcher watcher(nodes);
  for (int run = 0; run < kRuns; ++run) {
    TENON_TRY(session.Run(inputs, {.observer = &watcher}).status());
  }
  return Ok();
}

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
    PrintLine(
        cost.node.empty() ? "" : StrCat("  ", cost.node, "  ", cost.shapes),
        cost.path.empty() ? "" : StrCat("  [", cost.path, "]"),
        cost.replayed ? "  replayed" : "");
  }
}

// These cover the nodes that the table has no room for, too.
void PrintPaths(std::span<const Cost> nodes) {
  std::map<std::string, int> counts;
  for (const Cost& node : nodes) {
    if (!node.path.empty()) ++counts[StrCat(node.op, "  [", node.path, "]")];
  }
  if (!counts.empty()) fmt::print("\n{:>10}  path\n", "nodes");
  for (const auto& [path, count] : counts)
    PrintLine(fmt::format("{:10}  ", count), path);
}

void PrintReplays(std::span<const Cost> nodes) {
  std::set<std::string> failures;
  int on_device = 0;
  for (const Cost& node : nodes) {
    if (node.step->on_device && !node.step->is_transfer()) ++on_device;
    if (!node.capture_failure.empty()) failures.insert(node.capture_failure);
  }
  if (on_device == 0) return;
  fmt::print("\n{} of {} steps on the GPU are replayed from CUDA graphs\n",
             std::ranges::count(nodes, true, &Cost::replayed), on_device);
  for (const std::string& failure : failures)
    PrintLine("a capture failed: ", failure);
}

void PrintText(const ProfileReport& report) {
  report.inputs.Print();
  fmt::print("{:.3f} ms a run, the mean of {} on {} thread(s)\n", report.run_ms,
             report.runs, report.threads);
  PrintCosts("operator", report.operators, report.run_ms);
  const size_t shown = std::min(report.nodes.size(), kNodesShown);
  PrintCosts("node", std::span(report.nodes).first(shown), report.run_ms);
  if (shown < report.nodes.size())
    PrintLine("and ", report.nodes.size() - shown, " more, which --json lists");
  PrintPaths(report.nodes);
  PrintReplays(report.nodes);
}

}  // namespace

Status Profile(const ProfileArguments& arguments) {
  TENON_ASSIGN(const Session session,
               Session::Load(arguments.model, arguments.session));
  PrintWarnings(session.warnings());
  TENON_ASSIGN(const Inputs given, ReadOrMakeUpInputs(session, arguments.inputs,
                                                      arguments.session.dims));
  const std::vector<NamedValue>& inputs = given.values;
  // The first run also plans.
  TENON_TRY(given.Explain(session.Run(inputs).status()));
  given.WarnOfAbsurdGuesses();

  ProfileReport report = {given, session.threads(),
                          arguments.runs.value_or(10)};
  StepTimer timer;
  for (Progress progress; progress.done() < report.runs;
       progress.Advance(report.runs)) {
    timer.StartRun(progress.done() + 1 == report.runs);
    TENON_TRY(session.Run(inputs, {.observer = &timer}).status());
    report.run_ms += timer.MillisecondsIntoRun() / report.runs;
  }
  if (!arguments.trace.empty())
    TENON_TRY(WriteFile(arguments.trace, {ChromeTrace(timer)}));

  report.nodes = timer.nodes();
  if (&session.device() != &Host())
    TENON_TRY(FindReplays(session, inputs, report.nodes));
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
