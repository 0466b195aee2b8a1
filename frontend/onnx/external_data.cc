#include "frontend/onnx/external_data.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "frontend/onnx/foreign_format.h"

namespace tenon::onnx {
namespace {

namespace fs = std::filesystem;

std::string_view Entry(const onnx_TensorProto* tensor, std::string_view key) {
  for (const auto* entry : Repeated(onnx_TensorProto_external_data, tensor)) {
    if (Text(onnx_StringStringEntryProto_key(entry)) == key) {
      return Text(onnx_StringStringEntryProto_value(entry));
    }
  }
  return {};
}

// Zero if the entry is absent.
Result<size_t> ByteCount(const onnx_TensorProto* tensor, std::string_view key) {
  const std::string_view text = Entry(tensor, key);
  size_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (!text.empty() && (error != std::errc() || end != text.end())) {
    return Invalid("external data has ", key, " \"", text,
                   "\", which is not a number of bytes");
  }
  return count;
}

// Empty if there is no such file.
fs::path Resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

bool IsUnder(const fs::path& file, const fs::path& folder) {
  return !folder.empty() &&
         std::ranges::mismatch(folder, file).in1 == folder.end();
}

Result<MappedFile> OpenBeside(const fs::path& model, const fs::path& location) {
  if (location.empty()) return Invalid("external data has no location");
  if (location.is_absolute() ||
      std::ranges::find(location, fs::path("..")) != location.end()) {
    return Invalid("external data \"", location.native(),
                   "\" must be a relative path inside the model's folder");
  }
  const fs::path path = model.parent_path() / location;
  const fs::path target = Resolved(path);
  if (!target.empty() &&
      !IsUnder(target, Resolved(model.parent_path() / ".")) &&
      !IsUnder(target, Resolved(model).parent_path())) {
    return Invalid("external data \"", location.native(),
                   "\" is a link that leads out of the model's folder");
  }
  auto file = MappedFile::Open(path);
  if (!file.ok()) return file.status().At("external data");
  return file;
}

}  // namespace

Result<ExternalData> OpenExternalData(const onnx_TensorProto* tensor,
                                      size_t size,
                                      const std::string& model_path) {
  const std::string_view location = Entry(tensor, "location");
  if (model_path.empty()) {
    return Invalid("its data is in the external file \"", location,
                   "\"; load the model by its path, not from bytes");
  }
  TENON_ASSIGN(const size_t offset, ByteCount(tensor, "offset"));
  TENON_ASSIGN(const size_t length, ByteCount(tensor, "length"));
  if (length != 0 && length != size) {
    return Invalid("external data has length ", length,
                   ", but the type and shape need ", size, " bytes");
  }
  TENON_ASSIGN(MappedFile file, OpenBeside(model_path, location));
  const std::span<const std::byte> bytes = file.bytes();
  if (offset > bytes.size() || size > bytes.size() - offset) {
    TENON_TRY(RefuseForeignFormat(bytes, location, "file of weights"));
    return Invalid("external data \"", location, "\" is truncated: it has ",
                   bytes.size(), " bytes, too few for ", size, " at offset ",
                   offset);
  }
  return ExternalData{std::move(file), bytes.subspan(offset, size)};
}

}  // namespace tenon::onnx
