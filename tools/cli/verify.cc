#include "tools/cli/verify.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "tools/cli/console.h"
#include "tools/cli/json.h"
#include "tools/cli/progress.h"

namespace tenon::cli {
namespace {

// The folder's own name, however its path is spelled.
std::string CaseName(const std::string& folder) {
  const auto path = std::filesystem::current_path() / folder / "";
  return path.lexically_normal().parent_path().filename();
}

// One line a case, shown as soon as it is known.
void PrintResult(const CaseReport& report) {
  if (report.status.ok()) {
    PrintLine("PASS ", report.name);
  } else {
    std::string why(report.status.message());
    std::ranges::replace(why, '\n', ' ');
    PrintLine("FAIL ", report.name, ": ", why);
  }
  std::fflush(stdout);
}

}  // namespace

bool Verify(const VerifyArguments& arguments) {
  std::vector<CaseReport> reports;
  size_t failed = 0;
  for (Progress progress; const std::string& folder : arguments.folders) {
    std::vector<std::string> warnings;
    reports.push_back(
        {CaseName(folder), VerifyCase(folder, arguments.options, &warnings)});
    PrintWarnings(warnings);
    failed += !reports.back().status.ok();
    if (!arguments.json) PrintResult(reports.back());
    // On a terminal, those lines show the progress.
    if (arguments.json || isatty(STDOUT_FILENO) == 0)
      progress.Advance(std::ssize(arguments.folders));
  }
  if (arguments.json) {
    PrintJson(reports);
  } else {
    PrintLine(reports.size() - failed, " passed, ", failed, " failed");
  }
  return failed == 0;
}

}  // namespace tenon::cli
