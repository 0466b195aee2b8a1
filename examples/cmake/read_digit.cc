// Reads a stroke as a digit, with a model that tenon_add_model compiled.

#include <algorithm>
#include <array>
#include <iostream>

#include "digits.h"

namespace {

int Report(const tenon::Status& status) {
  std::cerr << "error: " << status.message() << '\n';
  return 1;
}

}  // namespace

int main() {
  std::array<float, 8 * 8> pixels = {};
  for (int row = 0; row < 8; ++row)
    pixels[row * 8 + 3] = pixels[row * 8 + 4] = 1;

  const auto model = tenon::models::digits::Model::Load();
  if (!model.ok()) return Report(model.status());
  const auto outputs = model->Run({.image = {{1, 1, 8, 8}, pixels.data()}});
  if (!outputs.ok()) return Report(outputs.status());

  const auto probabilities = outputs->probabilities.values();
  std::cout << std::ranges::max_element(probabilities) - probabilities.begin()
            << '\n';
}
