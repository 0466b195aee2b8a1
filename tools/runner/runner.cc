#include "tools/runner/runner.h"

#include <algorithm>
#include <chrono>

#include "tools/cli/console.h"
#include "tools/cli/input_files.h"
#include "tools/cli/npy.h"
#include "tools/runner/options.h"

namespace tenon::cli {
namespace {

void PrintHelp(std::string_view name) {
  PrintLine("Runs the model ", name, " and summarises each output.\n\n",
            kRunnerOptions);
}

void PrintValues(std::string_view title, const std::vector<ValueInfo>& infos) {
  PrintLine(title);
  for (const ValueInfo& info : infos) PrintLine("  ", info.name, ": ", info);
}

Status PrintMedianTime(LoadedProgram& loaded, std::span<const Value> arguments,
                       int runs) {
  using Clock = std::chrono::steady_clock;
  std::vector<int64_t> nanoseconds;
  for (int run = 0; run < runs; ++run) {
    const auto start = Clock::now();
    TENON_TRY(loaded.Run(arguments).status());
    const int64_t time = std::chrono::nanoseconds(Clock::now() - start).count();
    nanoseconds.insert(std::ranges::upper_bound(nanoseconds, time), time);
  }
  const int64_t twice = nanoseconds[(runs - 1) / 2] + nanoseconds[runs / 2];
  PrintLine("median ", static_cast<double>(twice) / 2e6, " ms of ", runs,
            " runs");
  return Ok();
}

struct Formats {
  decltype(&ReadArguments) read;
  NpyWriter write;
};

Status Run(const CompiledProgram& program, Formats formats,
           const RunnerOptions& options) {
  if (options.help) PrintHelp(program.name);
  TENON_TRY(ReturnToUsersFolder());
  TENON_ASSIGN(const auto loaded, program.Load(options.model));
  const Signature& signature = loaded->signature();
  if (options.help) {
    PrintValues("Inputs:", signature.inputs());
    PrintValues("Outputs:", signature.outputs());
    return Ok();
  }
  TENON_ASSIGN(const auto arguments, formats.read(signature, options.inputs));
  TENON_ASSIGN(const auto outputs, loaded->Run(arguments));
  TENON_ASSIGN(const auto reports,
               ReportOutputs(signature.outputs(), outputs, options.report,
                             formats.write));
  PrintText(reports);
  return options.runs > 0 ? PrintMedianTime(*loaded, arguments, options.runs)
                          : Ok();
}

int Main(const CompiledProgram& program, Formats formats, int argc,
         char** argv) {
  RunnerOptions options;
  if (const Status usage = ParseOptions({argv + 1, argv + argc}, options);
      !usage.ok()) {
    PrintError(StrCat(usage.message(), "; see --help"));
    return kWrongUsage;
  }
  return Finish(Report(Run(program, formats, options)));
}

}  // namespace

int RunProgram(const CompiledProgram& program, int argc, char** argv) {
  return Main(program, {ReadArguments, WriteNpy}, argc, argv);
}

int RunPlainProgram(const CompiledProgram& program, int argc, char** argv) {
  return Main(program, {ReadPlainArguments, WritePlainNpy}, argc, argv);
}

}  // namespace tenon::cli
