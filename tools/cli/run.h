// `tenon run`: runs a model once and summarises its outputs.

#ifndef TENON_TOOLS_CLI_RUN_H_
#define TENON_TOOLS_CLI_RUN_H_

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/status.h"
#include "tenon/tenon.h"
#include "tools/cli/inputs.h"
#include "tools/cli/summary.h"

namespace tenon::cli {

struct RunArguments {
  std::string model;
  SessionOptions session;
  std::vector<InputFile> inputs;
  bool random = false;
  std::string output_dir;
  int64_t top = 0;
  bool json = false;
};

struct OutputReport {
  std::string name;
  Summary summary;
  std::vector<std::string> files;
};

Status Run(const RunArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_RUN_H_
