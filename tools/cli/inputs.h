// Gathers the inputs of a run from files, and makes up the missing ones.

#ifndef TENON_TOOLS_CLI_INPUTS_H_
#define TENON_TOOLS_CLI_INPUTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "tenon/tenon.h"

namespace tenon::cli {

// See InputReader.
Result<std::vector<NamedValue>> ReadInputs(
    const Session& session, const std::vector<std::string>& assignments);

// Adds each required input that `inputs` lacks, the same on every run. An open
// dimension takes its size from `dims` or from a given input, or else is 1.
Status AddRandomInputs(const Session& session,
                       std::map<std::string, int64_t> dims,
                       std::vector<NamedValue>& inputs);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_INPUTS_H_
