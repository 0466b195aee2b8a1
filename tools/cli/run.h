// `tenon run`: runs a model once and summarises its outputs.

#ifndef TENON_TOOLS_CLI_RUN_H_
#define TENON_TOOLS_CLI_RUN_H_

#include <string>

#include "runtime/base/status.h"
#include "tenon/tenon.h"
#include "tools/cli/inputs.h"
#include "tools/cli/output_report.h"

namespace tenon::cli {

struct RunArguments {
  std::string model;
  SessionOptions session;
  InputFiles inputs;
  bool random = false;
  ReportOptions report;
  bool json = false;
};

Status Run(const RunArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_RUN_H_
