// What `tenon run` and a compiled model's program do with their outputs.

#ifndef TENON_TOOLS_CLI_OUTPUT_REPORT_H_
#define TENON_TOOLS_CLI_OUTPUT_REPORT_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/value.h"
#include "runtime/value_info.h"
#include "tools/cli/summary.h"

namespace tenon::cli {

struct OutputReport {
  std::string name;
  Summary summary;
  std::vector<std::string> files;
};

struct ReportOptions {
  std::string output_dir;  // Where to save the outputs, if anywhere.
  int64_t top = 0;
};

// One report for each name.
Result<std::vector<OutputReport>> ReportOutputs(
    std::span<const ValueInfo> infos, std::span<const Value> outputs,
    const ReportOptions& options);

void PrintText(const std::vector<OutputReport>& reports);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_OUTPUT_REPORT_H_
