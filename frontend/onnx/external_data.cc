#include "frontend/onnx/external_data.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>

#include "frontend/onnx/foreign_format.h"
#include "frontend/onnx/hub_cache.h"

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

// Whether `data` is a file of the cached repository that the model, or the
// folder of its data, belongs to.
bool IsOfSameRepository(const fs::path& data, const fs::path& model,
                        const fs::path& folder) {
  const fs::path repository = HubRepositoryOf(data);
  return !repository.empty() &&
         (IsUnder(Resolved(folder / "."), repository / "snapshots") ||
          HubRepositoryOf(model) == repository);
}

// The file's real path.
Result<fs::path> Locate(const fs::path& location, const fs::path& model,
                        const fs::path& folder) {
  if (location.empty()) return Invalid("external data has no location");
  if (location.is_absolute() ||
      location.native().find('\0') != std::string::npos ||
      std::ranges::find(location, fs::path("..")) != location.end()) {
    return Invalid("external data \"", location.native(),
                   "\" must be a relative path inside the model's folder");
  }
  std::error_code error;
  fs::path target = fs::canonical(folder / location, error);
  if (error)
    return IoError("external data: cannot read ", (folder / location).native(),
                   ": ", error.message());
  // In the cache's shared store, the model's neighbours are not its own.
  const auto is_beside_model = [&] {
    return IsUnder(target, Resolved(model).parent_path()) &&
           HubRepositoryOf(model).empty();
  };
  if (!IsUnder(target, Resolved(folder / ".")) && !is_beside_model() &&
      !IsOfSameRepository(folder / location, model, folder)) {
    return Invalid("external data \"", location.native(),
                   "\" is a link that leads out of the model's folder");
  }
  return target;
}

// Fails unless `file` has `size` bytes of weights at `offset`.
Status CheckContents(const InputFile& file, std::string_view location,
                     size_t offset, size_t size) {
  std::byte buffer[kFormatBytes];
  const std::span start(buffer, std::min(sizeof buffer, file.size()));
  TENON_TRY(file.ReadInto(start, 0));
  if (offset > file.size() || size > file.size() - offset) {
    TENON_TRY(RefuseForeignFormat(start, location, "file of weights"));
    return Invalid("external data \"", location, "\" is truncated: it has ",
                   file.size(), " bytes, too few for ", size, " at offset ",
                   offset);
  }
  // A page may be longer than the weights. A file of just this tensor's size is
  // taken at its word, since a tensor of bytes may hold any text.
  if (size == file.size()) return Ok();
  return RefuseFailedDownload(start, location, "file of weights");
}

}  // namespace

Status FileVersions::Note(const std::string& path,
                          const InputFile::Version& version) {
  const auto [noted, is_new] = by_path_.emplace(path, version);
  if (is_new && on_new_path != nullptr) on_new_path(path);
  return noted->second == version ? Ok() : InputFile::Changed(path);
}

Status FileVersions::CheckUnchanged() const {
  for (const auto& [path, version] : by_path_) {
    TENON_ASSIGN(const InputFile file, InputFile::Open(path));
    if (file.version() != version) return InputFile::Changed(path);
  }
  return Ok();
}

Result<ExternalData> OpenExternalData(const onnx_TensorProto* tensor,
                                      size_t size,
                                      const std::string& model_path,
                                      const std::string& folder,
                                      FileVersions& versions) {
  const std::string_view location = Entry(tensor, "location");
  if (model_path.empty() && folder.empty()) {
    return Invalid(
        "its data is in the external file \"", location,
        "\"; load the model by its path, or name the folder of its data");
  }
  TENON_ASSIGN(const size_t offset, ByteCount(tensor, "offset"));
  TENON_ASSIGN(const size_t length, ByteCount(tensor, "length"));
  if (length != 0 && length != size) {
    return Invalid("external data has length ", length,
                   ", but the type and shape need ", size, " bytes");
  }
  const fs::path base =
      folder.empty() ? fs::path(model_path).parent_path() : fs::path(folder);
  TENON_ASSIGN(const fs::path path, Locate(location, model_path, base));
  Result<InputFile> file = InputFile::Open(path);
  TENON_TRY(file.status().At("external data"));
  TENON_TRY(versions.Note(base / location, file->version()));
  TENON_TRY(CheckContents(*file, location, offset, size));
  return ExternalData{path, *std::move(file), offset};
}

}  // namespace tenon::onnx
