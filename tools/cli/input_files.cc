#include "tools/cli/input_files.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "runtime/base/text.h"
#include "tools/cli/npy.h"

namespace tenon::cli {
namespace {

// Of two names that fit, the longer is meant.
Result<const ValueInfo*> FindInput(const InputReader& reader,
                                   std::string_view assignment) {
  const ValueInfo* found = nullptr;
  for (const auto infos : {reader.inputs, reader.overridable}) {
    for (const ValueInfo& info : infos) {
      if (assignment.starts_with(StrCat(info.name, "=")) &&
          (found == nullptr || info.name.size() > found->name.size())) {
        found = &info;
      }
    }
  }
  if (found != nullptr) return found;
  const std::string_view name(assignment.begin(),
                              std::ranges::find(assignment, '='));
  return Invalid("the model has no input \"", name, "\"; it takes ",
                 QuotedNames(reader.inputs));
}

Result<Value> ReadTensor(const std::string& path, ElementType type) {
  TENON_ASSIGN(Tensor tensor, ReadNpy(path, type));
  return tensor;
}

Result<Value> ReadMap(std::span<const std::string> paths, ValueType type) {
  if (paths.size() < 2) {
    return Invalid("a map takes a file of keys, and then one of values");
  }
  TENON_ASSIGN(const Tensor keys, ReadNpy(paths[0], type.map_key));
  TENON_ASSIGN(const Tensor values, ReadNpy(paths[1], type.element));
  if (keys.rank() != 1 || keys.shape() != values.shape()) {
    return Invalid("a map's keys and values are vectors of one length, not ",
                   keys, " and ", values);
  }
  return Value::Map(keys, values);
}

Result<Value> ReadValue(const InputReader& reader,
                        std::span<const std::string> paths, ValueType type) {
  if (paths.size() == 1 && paths[0].empty()) {
    if (type.sequence) return Value::Sequence({});
    return Invalid("it names no file");
  }
  const bool is_whole = paths[0].ends_with(".pb");
  const size_t each = type.is_map() && !is_whole ? 2 : 1;
  if (paths.size() > each && (is_whole || !type.sequence)) {
    return Invalid("it is given twice");
  }
  if (is_whole) return reader.read_pb(paths[0], type);
  std::vector<Value> items;
  for (size_t i = 0; i < paths.size(); i += each) {
    TENON_ASSIGN(items.emplace_back(),
                 type.is_map() ? ReadMap(paths.subspan(i), type)
                               : ReadTensor(paths[i], type.element));
  }
  return type.sequence ? Value::Sequence(std::move(items)) : items[0];
}

Result<Value> RefusePb(const std::string& path, const ValueType& /*type*/) {
  return Unsupported(path,
                     ": a compiled model holds no protobuf; give a .npy file");
}

Status ReadPlainTensor(const std::string& path, const ValueInfo& info,
                       Value& value) {
  if (!value.is_none()) return Invalid("it is given twice");
  if (path.empty()) return Invalid("it names no file");
  if (path.ends_with(".pb")) return RefusePb(path, info.type).status();
  TENON_ASSIGN(value, ReadNpy(path, info.type.element, ParsePlainNpy));
  ConformScalar(value, info);
  return Ok();
}

}  // namespace

Result<std::vector<NamedValue>> InputReader::Read(
    std::span<const std::string> assignments) const {
  std::vector<const ValueInfo*> named(assignments.size());
  for (size_t i = 0; i < named.size(); ++i) {
    TENON_ASSIGN(named[i], FindInput(*this, assignments[i]));
  }
  std::vector<NamedValue> values;
  for (const ValueInfo* info : named) {
    if (info == nullptr) continue;
    std::vector<std::string> paths;
    for (size_t i = 0; i < named.size(); ++i) {
      if (named[i] != info) continue;
      paths.push_back(assignments[i].c_str() + info->name.size() + 1);
      named[i] = nullptr;
    }
    const Result<Value> value = ReadValue(*this, paths, info->type);
    TENON_TRY(value.status().At("input \"", info->name, "\""));
    values.push_back({info->name, *value});
  }
  return values;
}

Result<std::vector<Value>> ReadArguments(
    const Signature& signature, std::span<const std::string> assignments) {
  TENON_ASSIGN(const auto inputs,
               InputReader{signature.inputs(), {}, RefusePb}.Read(assignments));
  return signature.Bind(inputs);
}

Result<std::vector<Value>> ReadPlainArguments(
    const Signature& signature, std::span<const std::string> assignments) {
  const std::span<const ValueInfo> infos = signature.inputs();
  std::vector<Value> arguments(infos.size());
  for (const std::string& assignment : assignments) {
    TENON_ASSIGN(const ValueInfo* info, FindInput({infos}, assignment));
    TENON_TRY(ReadPlainTensor(assignment.c_str() + info->name.size() + 1, *info,
                              arguments[info - infos.data()])
                  .At("input \"", info->name, "\""));
  }
  for (size_t i = 0; i < infos.size(); ++i) {
    if (arguments[i].is_none())
      return Invalid("input \"", infos[i].name, "\" is missing; it expects ",
                     infos[i]);
  }
  TENON_TRY(signature.Check(arguments));
  return arguments;
}

}  // namespace tenon::cli
