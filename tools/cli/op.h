// `tenon op`: shows operators and what changed in them between opsets.

#ifndef TENON_TOOLS_CLI_OP_H_
#define TENON_TOOLS_CLI_OP_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/status.h"

namespace tenon::cli {

struct OpArguments {
  std::string name;  // Empty for all operators, or for those of `model`.
  std::string model;
  std::optional<int64_t> opset;
  std::vector<int64_t> diff;  // Two opsets, or none.
  bool json = false;
};

Status ShowOps(const OpArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_OP_H_
