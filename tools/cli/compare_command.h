// `tenon compare`: runs a model beside a reference, and finds where they part.

#ifndef TENON_TOOLS_CLI_COMPARE_COMMAND_H_
#define TENON_TOOLS_CLI_COMPARE_COMMAND_H_

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "tools/cli/bench.h"
#include "tools/cli/console.h"
#include "tools/cli/contender.h"
#include "tools/cli/inputs.h"

namespace tenon::cli {

struct CompareArguments : BenchArguments {
  std::string against = "unoptimized";  // Or "onnxruntime".
  std::string python;  // Empty unless the command is the wheel's.
  std::optional<double> rtol;
};

struct OutputVerdict {
  std::string name;
  bool differs = false;
  std::string what;
};

// Something about a value of a node that the model's author wrote.
struct Finding {
  std::string node;
  std::string op;
  std::string value;
  std::string what;
};

struct Comparison {
  bool agrees() const;

  Inputs inputs;
  std::string against;
  std::vector<OutputVerdict> outputs;
  std::optional<Finding> first_difference;
  std::optional<Finding> first_nan;
  Usage own_usage;
  Usage reference_usage;
};

// It fails if an output differs.
ExitStatus CompareModel(const CompareArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_COMPARE_COMMAND_H_
