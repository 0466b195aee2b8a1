// `tenon bench`: measures how long a model takes to load and to run.

#ifndef TENON_TOOLS_CLI_BENCH_H_
#define TENON_TOOLS_CLI_BENCH_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/status.h"
#include "tenon/tenon.h"
#include "tools/cli/inputs.h"

namespace tenon::cli {

struct BenchArguments {
  std::string model;
  SessionOptions session;
  InputFiles inputs;
  std::optional<int> runs;  // Unset, the clock decides.
  bool json = false;
};

struct BenchReport {
  Inputs inputs;
  int threads = 0;
  double load_ms = 0;
  double first_run_ms = 0;
  // Of the runs after the first.
  int64_t runs = 0;
  double median_ms = 0;
  double p90_ms = 0;
  int64_t peak_memory_bytes = 0;  // Resident, for the whole process.
};

// Loads the model and times it. The peak memory is left out.
Result<BenchReport> TimeModel(const BenchArguments& arguments, bool warns);

// A field of /proc/self/status, such as "VmHWM:".
Result<int64_t> MemoryBytes(std::string_view field);

Status Bench(const BenchArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_BENCH_H_
