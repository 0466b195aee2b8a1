#include "frontend/onnx/hub_cache.h"

#include <string>
#include <system_error>

namespace tenon::onnx {
namespace {

namespace fs = std::filesystem;

// As many as Linux follows.
constexpr int kMostLinks = 40;

// `file` and `hub` are real paths.
bool IsInSharedStore(const fs::path& file, const fs::path& hub) {
  const fs::path store = hub / "blobs";
  const std::string hash = file.filename();
  std::error_code ignored;
  return file == store / hash.substr(0, 2) / hash &&
         hash.find_first_not_of("0123456789abcdef") == hash.npos &&
         fs::is_regular_file(store / ".huggingface-shared-blobs", ignored);
}

}  // namespace

fs::path HubRepositoryOf(fs::path path) {
  std::error_code error;
  const fs::path file = fs::canonical(path, error);
  for (int links = 0; links < kMostLinks && !error; ++links) {
    const fs::path folder = fs::canonical(path.parent_path() / ".", error);
    const fs::path entry = folder / path.filename();
    fs::path repository = folder.parent_path();
    if (folder.filename() == "blobs" &&
        repository.filename().native().find("--") != std::string::npos) {
      if (entry == file || IsInSharedStore(file, repository.parent_path()))
        return repository;
      break;
    }
    if (!error) path = folder / fs::read_symlink(entry, error);
  }
  return {};
}

}  // namespace tenon::onnx
