// Runs a model that may use Snake. It feeds the numbers on the command line to
// the float32 vector `x`, and prints the first output.

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "examples/custom_op/operators.h"
#include "frontend/api/engine.h"
#include "frontend/onnx/reader.h"

namespace tenon {
namespace {

Status RunModel(const std::string& path, const Tensor& x) {
  TENON_ASSIGN(onnx::Model model, onnx::ReadModel(path));
  TENON_ASSIGN(const auto engine,
               Engine::Create(std::move(model), {}, Operators(), Host()));
  TENON_ASSIGN(const std::vector<Value> outputs, engine->Run({{"x", x}}));
  if (outputs.empty() || outputs[0].tensor().type() != x.type()) {
    return Invalid("the model's first output must be a float32 tensor");
  }
  for (const float y : outputs[0].tensor().values<float>()) {
    std::printf("%.9g\n", y);
  }
  return Ok();
}

}  // namespace
}  // namespace tenon

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: run_model MODEL.onnx NUMBER...\n", stderr);
    return 2;
  }
  std::vector<float> x;
  for (int i = 2; i < argc; ++i) x.push_back(std::strtof(argv[i], nullptr));
  const tenon::Status status =
      tenon::RunModel(argv[1], tenon::Tensor::Vector(x));
  if (status.ok()) return 0;
  std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return 1;
}
