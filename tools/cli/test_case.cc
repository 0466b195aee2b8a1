#include "tools/cli/test_case.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "frontend/onnx/value_reader.h"
#include "runtime/base/text.h"
#include "runtime/platform/input_file.h"
#include "tools/cli/compare.h"

namespace tenon::cli {
namespace {

namespace fs = std::filesystem;

// The entries of `folder` named PREFIX...SUFFIX, with 2 before 10.
Result<std::vector<fs::path>> List(const fs::path& folder,
                                   std::string_view prefix,
                                   std::string_view suffix) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(prefix) && name.ends_with(suffix)) {
      paths.push_back(entry->path());
    }
  }
  if (error) {
    return IoError("cannot list ", folder.native(), ": ", error.message());
  }
  std::ranges::sort(paths, {}, [](const fs::path& path) {
    return std::pair(path.native().size(), path.native());
  });
  return paths;
}

// PREFIX0.pb, PREFIX1.pb and so on, with no gap.
Result<std::vector<fs::path>> ListNumbered(const fs::path& folder,
                                           std::string_view prefix) {
  TENON_ASSIGN(auto paths, List(folder, prefix, ".pb"));
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string name = StrCat(prefix, i, ".pb");
    if (paths[i].filename() != name) return Invalid(name, " is missing");
  }
  return paths;
}

// Model zoos name the file after the model.
Result<fs::path> FindModel(const fs::path& folder) {
  TENON_ASSIGN(const auto models, List(folder, "", ".onnx"));
  return models.size() == 1 ? models[0] : folder / "model.onnx";
}

Result<Tolerance> ReadTolerance(const fs::path& path) {
  Tolerance tolerance;
  if (std::error_code ignored; !fs::exists(path, ignored)) return tolerance;
  TENON_ASSIGN(const auto file, InputFile::Open(path));
  std::string text(file.size(), '\0');
  TENON_TRY(file.ReadInto(std::as_writable_bytes(std::span(text)), 0));
  const auto data =
      nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!data.is_object()) return Invalid("data.json is not a JSON object");
  for (const auto& [key, bound] : {std::pair("rtol", &tolerance.rtol),
                                   std::pair("atol", &tolerance.atol)}) {
    if (!data.contains(key)) continue;
    if (!data[key].is_number()) {
      return Invalid("data.json: \"", key, "\" is not a number");
    }
    *bound = data[key].get<double>();
  }
  return tolerance;
}

// The input that a file names, or else the one at its position.
const ValueInfo* InputFor(const fs::path& file, size_t position,
                          const Session& session) {
  const std::vector<ValueInfo>& inputs = session.inputs();
  const ValueInfo* in_order =
      position < inputs.size() ? &inputs[position] : nullptr;
  const auto is_named = [&](const ValueInfo& input) {
    return onnx::ReadValueName(file, input.type) == input.name;
  };
  if (in_order != nullptr && is_named(*in_order)) return in_order;
  for (const auto* list : {&inputs, &session.overridable_initializers()}) {
    const auto named = std::ranges::find_if(*list, is_named);
    if (named != list->end()) return &*named;
  }
  return in_order;
}

Result<std::vector<NamedValue>> ReadInputs(const fs::path& data_set,
                                           const Session& session) {
  TENON_ASSIGN(const auto files, ListNumbered(data_set, "input_"));
  std::vector<NamedValue> inputs;
  for (const fs::path& file : files) {
    const ValueInfo* input = InputFor(file, inputs.size(), session);
    if (input == nullptr) {
      return Invalid("the model has no input for ", file.filename().native());
    }
    TENON_ASSIGN(Value value, onnx::ReadValue(file, input->type));
    inputs.push_back({input->name, std::move(value)});
  }
  return inputs;
}

Status VerifyDataSet(const fs::path& data_set, const Session& session,
                     const Tolerance& tolerance) {
  TENON_ASSIGN(const auto inputs, ReadInputs(data_set, session));
  TENON_ASSIGN(const auto files, ListNumbered(data_set, "output_"));
  if (files.size() != session.outputs().size()) {
    return Invalid("the model has ", session.outputs().size(),
                   " output(s), but there are files for ", files.size());
  }
  TENON_ASSIGN(const auto outputs, session.Run(inputs));
  for (size_t i = 0; i < files.size(); ++i) {
    const ValueInfo& info = session.outputs()[i];
    TENON_ASSIGN(const Value expected, onnx::ReadValue(files[i], info.type));
    TENON_TRY(Compare(outputs[i], expected, tolerance)
                  .At("output \"", info.name, "\""));
  }
  return Ok();
}

}  // namespace

Status VerifyCase(const std::string& folder, const CaseOptions& options,
                  std::vector<std::string>* warnings) {
  TENON_ASSIGN(const auto data_sets, List(folder, "test_data_set_", ""));
  if (data_sets.empty()) return Invalid("there is no test_data_set_N folder");
  TENON_ASSIGN(const Tolerance stated,
               ReadTolerance(fs::path(folder) / "data.json"));
  Tolerance tolerance{options.rtol.value_or(stated.rtol),
                      options.atol.value_or(stated.atol)};
  if (options.rtol || stated.rtol < Tolerance().rtol)
    tolerance.least_bfloat16_rtol = 0;

  TENON_ASSIGN(const fs::path model, FindModel(folder));
  TENON_ASSIGN(const Session session, Session::Load(model, options.session));
  if (warnings != nullptr) *warnings = session.warnings();
  for (const fs::path& data_set : data_sets) {
    TENON_TRY(VerifyDataSet(data_set, session, tolerance)
                  .At(data_set.filename().native()));
  }
  return Ok();
}

}  // namespace tenon::cli
