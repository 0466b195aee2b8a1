#include "tools/cli/output_files.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>

#include "runtime/base/text.h"
#include "runtime/base/utf8.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {
namespace {

// Leaves room for suffixes within the 255 bytes that file systems allow.
constexpr size_t kLongestStem = 200;

std::string Stem(std::string_view name, size_t position) {
  std::string stem;
  while (!name.empty()) {
    const std::string_view letter = TakeCharacter(name).bytes;
    const size_t before = stem.size();
    if (letter != "/" && letter != "%" && letter != "@" &&
        Escaped(letter) == letter) {
      stem += letter;
    } else {
      for (const uint8_t byte : letter) {
        char escape[4];
        std::snprintf(escape, sizeof escape, "%%%02X", byte);
        stem += escape;
      }
    }
    if (stem.size() > kLongestStem)
      return StrCat(std::string_view(stem.data(), before), "@@", position);
  }
  return stem;
}

Status Save(const std::string& stem, const Value& value, NpyWriter write,
            std::vector<std::string>& paths) {
  if (value.is_tensor()) {
    return write(paths.emplace_back(StrCat(stem, ".npy")), value.tensor());
  }
  const auto items = value.items();
  if (value.kind() == Value::Kind::kMap) {
    TENON_TRY(Save(StrCat(stem, "@keys"), items[0], write, paths));
    return Save(StrCat(stem, "@values"), items[1], write, paths);
  }
  for (size_t i = 0; i < items.size(); ++i) {
    TENON_TRY(Save(StrCat(stem, "@", i), items[i], write, paths));
  }
  return Ok();
}

}  // namespace

Result<std::vector<std::string>> SaveOutput(const std::string& folder,
                                            const std::string& name,
                                            size_t position, const Value& value,
                                            NpyWriter write) {
  TENON_TRY(CreateFolders(folder));
  std::vector<std::string> paths;
  TENON_TRY(Save(
      StrCat(folder, folder.ends_with('/') ? "" : "/", Stem(name, position)),
      value, write, paths));
  return paths;
}

}  // namespace tenon::cli
