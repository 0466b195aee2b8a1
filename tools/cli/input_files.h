// Reads the files that --input names.

#ifndef TENON_TOOLS_CLI_INPUT_FILES_H_
#define TENON_TOOLS_CLI_INPUT_FILES_H_

#include <span>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/executor/signature.h"
#include "runtime/value.h"
#include "runtime/value_info.h"

namespace tenon::cli {

struct InputReader {
  // Each assignment is NAME=FILE, and either part may hold "=". A sequence
  // takes one .npy file for each item, and a map its keys and then its values.
  Result<std::vector<NamedValue>> Read(
      std::span<const std::string> assignments) const;

  std::span<const ValueInfo> inputs;
  std::span<const ValueInfo> overridable;
  Result<Value> (*read_pb)(const std::string& path, const ValueType& type);
};

// A compiled model's arguments, which its signature has bound or checked.
Result<std::vector<Value>> ReadArguments(
    const Signature& signature, std::span<const std::string> assignments);
// The same in less code, if all are tensors of plain types, as npy.h calls
// them.
Result<std::vector<Value>> ReadPlainArguments(
    const Signature& signature, std::span<const std::string> assignments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_INPUT_FILES_H_
