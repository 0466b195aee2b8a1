// Reads the paths of models from standard input, and prints for each of the
// passes' rules in how many it applies.

#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <utility>

#include "frontend/api/engine.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"

namespace tenon {
namespace {

using Counts = std::map<passes::RuleId, int64_t>;

Status Count(const std::string& path, Counts& counts) {
  ThreadPool pool(1);
  passes::Ledger ledger;
  TENON_ASSIGN(onnx::Model model, onnx::ReadModel(path));
  TENON_TRY(
      PrepareModel(std::move(model), {}, {LinkedOps()}, pool, Host(), &ledger)
          .status());
  for (const auto& [rule, count] : ledger.rewrites) counts[rule] += count > 0;
  return Ok();
}

}  // namespace
}  // namespace tenon

int main() {
  tenon::Counts counts;
  for (std::string path; std::getline(std::cin, path);) {
    if (const tenon::Status status = tenon::Count(path, counts); !status.ok()) {
      std::cerr << path << ": " << status.message() << '\n';
      return 1;
    }
  }
  for (const auto& [rule, count] : counts) {
    std::cout << count << ' ' << rule.file << ' ' << rule.index + 1 << '/'
              << rule.list_size << '\n';
  }
}
