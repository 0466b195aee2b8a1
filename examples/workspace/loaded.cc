// Runs ripple.onnx from the current folder, on an engine with two operators.

#include <cstdio>
#include <string>

#include "tenon/tenon.h"

int Report(const tenon::Status& status) {
  std::fprintf(stderr, "error: %s\n", std::string(status.message()).c_str());
  return 1;
}

int main() {
  const auto session = tenon::Session::Load("ripple.onnx");
  if (!session.ok()) return Report(session.status());
  const auto outputs =
      session->Run({{"x", tenon::Tensor::Vector<float>({0.5, 1})}});
  if (!outputs.ok()) return Report(outputs.status());
  for (const float y : (*outputs)[0].tensor().values<float>())
    std::printf("%.4f\n", y);
}
