// `tenon profile`: where the time of a run goes.

#ifndef TENON_TOOLS_CLI_PROFILE_H_
#define TENON_TOOLS_CLI_PROFILE_H_

#include <string>
#include <vector>

#include "frontend/api/step_timer.h"
#include "runtime/base/status.h"
#include "tools/cli/bench.h"

namespace tenon::cli {

struct ProfileArguments : BenchArguments {
  std::string trace;  // A file for Chrome's trace viewer, or empty.
};

// Each figure is the mean of a run. Lists have the slowest first.
struct ProfileReport {
  Inputs inputs;
  int threads = 0;
  int runs = 0;
  double run_ms = 0;
  std::vector<Cost> operators;
  std::vector<Cost> nodes;
};

Status Profile(const ProfileArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_PROFILE_H_
