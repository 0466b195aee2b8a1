// `tenon inspect`: shows what a model holds, and whether Tenon can run it.

#ifndef TENON_TOOLS_CLI_INSPECT_H_
#define TENON_TOOLS_CLI_INSPECT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/api/graph_info.h"
#include "frontend/onnx/model.h"
#include "runtime/base/status.h"
#include "tenon/tenon.h"

namespace tenon::cli {

struct InspectArguments {
  std::string model;
  SessionOptions session;
  bool optimized = false;
  std::string dot;
  bool json = false;
};

// Where one step of the program runs.
struct Placement {
  std::string place;  // "cuda", "cpu" or "copy".
  std::string step;
  int depth;  // In bodies.
};

struct ModelReport {
  std::string producer;
  int64_t ir_version = 0;
  onnx::Opsets opsets;
  // The elements of initializers and float constants, in bodies too.
  int64_t parameters = 0;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> overridable;
  std::vector<ValueInfo> outputs;
  std::map<std::string, int64_t> operators;        // Nodes, by operator.
  std::map<std::string, std::string> unsupported;  // Why, by operator.
  std::optional<GraphInfo> graph;     // Absent if it could not be made.
  std::vector<Placement> placements;  // For a device other than the CPU.
  Status status;                      // Why the model cannot run.
};

// Fails if the model cannot run, after showing all that it can.
Status Inspect(const InspectArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_INSPECT_H_
