#include "tools/cli/bench.h"

#include <fmt/base.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "runtime/base/text.h"
#include "tools/cli/console.h"
#include "tools/cli/inputs.h"
#include "tools/cli/json.h"
#include "tools/cli/progress.h"

namespace tenon::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Without --runs, timing goes on until both of these are reached.
constexpr int64_t kFewestRuns = 10;
constexpr double kLeastMilliseconds = 2000;

double MillisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start)
      .count();
}

Result<double> TimeRun(const Session& session,
                       const std::vector<NamedValue>& inputs) {
  const auto start = Clock::now();
  TENON_TRY(session.Run(inputs).status());
  return MillisecondsSince(start);
}

// In milliseconds, fastest first.
Result<std::vector<double>> TimeRuns(const Session& session,
                                     const std::vector<NamedValue>& inputs,
                                     std::optional<int> runs) {
  std::vector<double> times;
  Progress progress;
  const auto start = Clock::now();
  while (std::ssize(times) < runs.value_or(kFewestRuns) ||
         (!runs && MillisecondsSince(start) < kLeastMilliseconds)) {
    TENON_ASSIGN(times.emplace_back(), TimeRun(session, inputs));
    progress.Advance(runs.value_or(0));
  }
  std::ranges::sort(times);
  return times;
}

void PrintText(const BenchReport& report) {
  report.inputs.Print();
  fmt::print("threads      {}\n", report.threads);
  fmt::print("load         {:.3f} ms\n", report.load_ms);
  fmt::print("first run    {:.3f} ms\n", report.first_run_ms);
  fmt::print("median       {:.3f} ms of {} runs\n", report.median_ms,
             report.runs);
  fmt::print("p90          {:.3f} ms\n", report.p90_ms);
  fmt::print("peak memory  {:.1f} MiB\n",
             static_cast<double>(report.peak_memory_bytes) / (1 << 20));
}

}  // namespace

// getrusage would also count the program that started this one.
Result<int64_t> MemoryBytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == field && status >> kibibytes) return kibibytes * 1024;
  }
  return IoError("cannot read ", field, " from /proc/self/status");
}

Result<BenchReport> TimeModel(const BenchArguments& arguments, bool warns) {
  BenchReport report;
  const auto start = Clock::now();
  TENON_ASSIGN(const Session session,
               Session::Load(arguments.model, arguments.session));
  report.load_ms = MillisecondsSince(start);
  report.threads = session.threads();
  if (warns) PrintWarnings(session.warnings());

  TENON_ASSIGN(report.inputs, ReadOrMakeUpInputs(session, arguments.inputs,
                                                 arguments.session.dims));
  const Result<double> first = TimeRun(session, report.inputs.values);
  TENON_TRY(report.inputs.Explain(first.status()));
  report.first_run_ms = *first;
  if (warns) report.inputs.WarnOfAbsurdGuesses();
  TENON_ASSIGN(const auto times,
               TimeRuns(session, report.inputs.values, arguments.runs));
  const int64_t runs = report.runs = std::ssize(times);
  report.median_ms = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
  report.p90_ms = times[CeilDiv(runs * 9, 10) - 1];
  return report;
}

Status Bench(const BenchArguments& arguments) {
  TENON_ASSIGN(BenchReport report, TimeModel(arguments, /*warns=*/true));
  TENON_ASSIGN(report.peak_memory_bytes, MemoryBytes("VmHWM:"));
  arguments.json ? PrintJson(report) : PrintText(report);
  return Ok();
}

}  // namespace tenon::cli
