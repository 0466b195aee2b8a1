// The options of NAME_run, read by hand since CLI11 is larger than the rest of
// a minimal program.

#ifndef TENON_TOOLS_RUNNER_OPTIONS_H_
#define TENON_TOOLS_RUNNER_OPTIONS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/compiled/model.h"
#include "tools/cli/output_report.h"

namespace tenon::cli {

inline constexpr char kRunnerOptions[] = R"(Options:
  --input NAME=FILE  An input, from a .npy file
  --output-dir DIR   Saves each output there as NAME.npy
  --top K            Lists the largest entries
  --threads N        Threads for one run (default: all that are available)
  --weights FILE     If they are not embedded (default: beside the program)
  --runs N           Times N more runs, and prints the median
)";

struct RunnerOptions {
  std::vector<std::string> inputs;
  ModelOptions model;
  ReportOptions report;
  int runs = 0;
  bool help = false;
};

// `words` leaves out the program's name.
Status ParseOptions(std::span<char*> words, RunnerOptions& options);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_RUNNER_OPTIONS_H_
