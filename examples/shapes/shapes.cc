// Prints the inferred types and shapes of each model's outputs, a line a model.

#include <cstdio>
#include <span>
#include <string>

#include "tenon/onnx_ir.h"

int main(int argc, char** argv) {
  int status = 0;
  for (const char* path : std::span(argv, argc).subspan(1)) {
    const tenon::Result<tenon::GraphInfo> graph = tenon::ReadGraph(path);
    if (!graph.ok()) {
      std::fprintf(stderr, "error: %s: %s\n", path,
                   std::string(graph.status().message()).c_str());
      status = 1;
      continue;
    }
    std::printf("%s: %s\n", path, tenon::StrJoin(graph->outputs, " ").c_str());
  }
  return status;
}
