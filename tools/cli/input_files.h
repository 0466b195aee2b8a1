// Reads the files that --input names.

#ifndef TENON_TOOLS_CLI_INPUT_FILES_H_
#define TENON_TOOLS_CLI_INPUT_FILES_H_

#include <span>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/value.h"
#include "runtime/value_info.h"

namespace tenon::cli {

struct InputReader;

// The value of one input, from the files that were named for it.
Result<Value> ReadAnyValue(const InputReader& reader,
                           std::span<const std::string> paths, ValueType type);
// The same for a tensor of a plain type, as npy.h calls them.
Result<Value> ReadPlainTensor(const InputReader& reader,
                              std::span<const std::string> paths,
                              ValueType type);

struct InputReader {
  // Each assignment is NAME=FILE, and either part may hold "=". A sequence
  // takes one .npy file for each item, and a map its keys and then its values.
  Result<std::vector<NamedValue>> Read(
      std::span<const std::string> assignments) const;

  std::span<const ValueInfo> inputs;
  std::span<const ValueInfo> overridable;
  Result<Value> (*read_pb)(const std::string& path, const ValueType& type);
  decltype(&ReadAnyValue) read_value = ReadAnyValue;
};

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_INPUT_FILES_H_
