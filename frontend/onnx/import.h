// Makes a checked, upgraded and inferred graph of a model. It runs nothing, and
// needs no kernel.

#ifndef TENON_FRONTEND_ONNX_IMPORT_H_
#define TENON_FRONTEND_ONNX_IMPORT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/ir/graph.h"
#include "frontend/ir/written_graph.h"
#include "frontend/onnx/model.h"
#include "ops/core/op_table.h"
#include "runtime/base/limits.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

struct ImportOptions {
  // Fixes named dimensions of the inputs.
  std::map<std::string, int64_t> dims;
  // Inner values to add to the outputs.
  std::vector<std::string> extra_outputs;
  // Whether inputs' dimensions of one name are taken to be equal, as the
  // standard says. Real files reuse a name for extents that differ, so a graph
  // that is to be optimised and run must not rely on it. Nor on what is assumed
  // along with it: that a Reshape to a computed target has elements.
  bool trust_dim_names = true;
  // Reads nodes of an unknown opset as of the newest known, with a warning.
  bool allow_newer_opsets = false;
  Limits limits;
};

struct ImportedModel {
  struct Input {
    ValueInfo declared;  // With the dimensions that the options fixed.
    // From IR version 4, an initializer of the same name.
    std::optional<Tensor> default_value;
  };

  std::unique_ptr<ir::Graph> graph;
  // One for each of the graph's. Their order and number never change.
  std::vector<Input> inputs;
  // With inferred types, and shapes as declared, or else as inferred.
  std::vector<ValueInfo> outputs;
  std::vector<std::string> warnings;
  ir::WrittenGraph as_written;  // Empty until the passes are about to run.
};

// All the operators that `table` lacks are listed in one error.
Result<ImportedModel> Import(const Model& model, const OpTable& table,
                             const ImportOptions& options = {});

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_IMPORT_H_
