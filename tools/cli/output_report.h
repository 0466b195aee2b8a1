// What `tenon run` and a compiled model's program do with their outputs.

#ifndef TENON_TOOLS_CLI_OUTPUT_REPORT_H_
#define TENON_TOOLS_CLI_OUTPUT_REPORT_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/value.h"
#include "runtime/value_info.h"
#include "tools/cli/npy.h"

namespace tenon::cli {

struct OutputReport {
  std::string_view name;
  const Value* value;
  int64_t top;
  std::vector<std::string> files;
};

struct ReportOptions {
  std::string output_dir;  // Where to save the outputs, if anywhere.
  int64_t top = 0;
};

// One report for each name. It refers to `infos` and `outputs`.
Result<std::vector<OutputReport>> ReportOutputs(
    std::span<const ValueInfo> infos, std::span<const Value> outputs,
    const ReportOptions& options, NpyWriter write = WriteNpy);

void PrintText(const std::vector<OutputReport>& reports);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_OUTPUT_REPORT_H_
