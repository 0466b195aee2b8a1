#include "tenon/onnx_ir.h"

#include "frontend/api/graph_info.h"
#include "frontend/onnx/import.h"
#include "frontend/onnx/reader.h"
#include "ops/all_definitions.h"
#include "runtime/base/allocation_failure.h"

namespace tenon {

Result<GraphInfo> ReadGraph(const std::string& path,
                            const std::map<std::string, int64_t>& dims,
                            bool allow_newer_opsets) {
  return OrOutOfMemory([&]() -> Result<GraphInfo> {
    TENON_ASSIGN(const onnx::Model model, onnx::ReadModel(path));
    TENON_ASSIGN(
        const onnx::ImportedModel imported,
        onnx::Import(model, AllDefinitions(),
                     {.dims = dims, .allow_newer_opsets = allow_newer_opsets}));
    return DescribeGraph(*imported.graph);
  });
}

}  // namespace tenon
