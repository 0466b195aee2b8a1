// Runs the model that is part of this program.

#include <cstdio>
#include <string>

#include "ripple.h"

int Report(const tenon::Status& status) {
  std::fprintf(stderr, "error: %s\n", std::string(status.message()).c_str());
  return 1;
}

int main() {
  const auto model = tenon::models::ripple::Model::Load();
  if (!model.ok()) return Report(model.status());
  const float x[] = {0.5, 1};
  const auto outputs = model->Run({.x = {{2}, x}});
  if (!outputs.ok()) return Report(outputs.status());
  for (const float y : outputs->y.values()) std::printf("%.4f\n", y);
}
