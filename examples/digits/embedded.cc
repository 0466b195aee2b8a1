// Reads a drawn digit with a model that is part of the program.

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <string_view>

#include "examples/digits/digits.h"

namespace {

constexpr std::string_view kDrawing =
    ".######."
    ".....##."
    "....##.."
    "..#####."
    "...##..."
    "...##..."
    "..##...."
    "..##....";

int Report(const tenon::Status& status) {
  std::fprintf(stderr, "error: %s\n", std::string(status.message()).c_str());
  return 1;
}

}  // namespace

int main() {
  std::array<float, kDrawing.size()> pixels;
  std::ranges::transform(kDrawing, pixels.begin(),
                         [](char pixel) { return pixel == '#'; });

  const auto model = tenon::models::digits::Model::Load({.threads = 1});
  if (!model.ok()) return Report(model.status());
  const auto outputs = model->Run({.image = {{1, 1, 8, 8}, pixels.data()}});
  if (!outputs.ok()) return Report(outputs.status());

  const auto probabilities = outputs->probabilities.values();
  const auto best = std::ranges::max_element(probabilities);
  std::printf("%td, with probability %.3f\n", best - probabilities.begin(),
              *best);
}
