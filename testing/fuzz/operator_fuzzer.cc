// Runs single operators, and the small graphs that passes are tested on, with
// attributes and inputs drawn from the specs. The first bytes choose a model
// from a folder of $SEEDS, which has one for each operator, and the rest change
// it.
//
// With $EXPLAIN set, it prints each model and why it was refused.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>
#include <vector>

#include "frontend/onnx/reader.h"
#include "testing/fuzz/draws.h"
#include "testing/fuzz/exercise.h"
#include "testing/fuzz/mutator.h"

namespace tenon::fuzz {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> List(const fs::path& folder) {
  std::vector<fs::path> paths(fs::directory_iterator(folder), {});
  std::ranges::sort(paths);
  return paths;
}

std::vector<std::vector<fs::path>> ListSeeds() {
  const char* root = std::getenv("SEEDS");
  std::vector<std::vector<fs::path>> seeds;
  for (const fs::path& folder : List(root != nullptr ? root : "seeds"))
    seeds.push_back(List(folder));
  return seeds;
}

void Try(Draws draws) {
  static const std::vector<std::vector<fs::path>> kSeeds = ListSeeds();
  const SessionOptions options = FuzzingOptions(draws.Below(4) != 3);
  Result<onnx::Model> model =
      onnx::ReadModel(draws.Among(draws.Among(kSeeds)), {options.limits});
  if (!model.ok()) return;
  Mutate(*model, draws);
  if (std::getenv("EXPLAIN") != nullptr)
    std::fputs(Describe(*model).c_str(), stderr);
  Exercise(*std::move(model), options);
}

}  // namespace
}  // namespace tenon::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tenon::fuzz::Try(tenon::fuzz::Draws({data, size}));
  return 0;
}
