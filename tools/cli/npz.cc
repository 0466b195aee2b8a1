#include "tools/cli/npz.h"

#include <zlib.h>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "runtime/platform/input_file.h"

namespace tenon::cli {

namespace {

constexpr size_t kMostBytes = INT32_MAX;

// The fixed parts of ZIP's records.
struct [[gnu::packed]] DirectoryEnd {
  static constexpr std::string_view kMagic = "PK\5\6";
  char magic[4];
  uint16_t disks[3], entries;
  uint32_t size, offset;
  uint16_t comment_size;
};

struct [[gnu::packed]] DirectoryEntry {
  static constexpr std::string_view kMagic = "PK\1\2";
  char magic[4];
  uint16_t versions[2], flags, method;
  uint32_t time, crc, stored_size, size;
  uint16_t name_size, extra_size, comment_size, attributes[4];
  uint32_t offset;
};

struct [[gnu::packed]] LocalHeader {
  static constexpr std::string_view kMagic = "PK\3\4";
  char magic[4];
  char repeated[22];
  uint16_t name_size, extra_size;
};

Status Damaged() { return Invalid("it is not an .npz file, or is damaged"); }

Result<std::string_view> Part(std::string_view file, size_t at, size_t size) {
  if (at > file.size() || size > file.size() - at) return Damaged();
  return file.substr(at, size);
}

template <typename Record>
Result<Record> RecordAt(std::string_view file, size_t at) {
  TENON_ASSIGN(const std::string_view bytes, Part(file, at, sizeof(Record)));
  if (!bytes.starts_with(Record::kMagic)) return Damaged();
  Record record;
  std::memcpy(&record, bytes.data(), bytes.size());
  return record;
}

Result<std::string> Inflated(std::string_view stored, size_t size) {
  // Deflate shrinks nothing further.
  constexpr size_t kBestRatio = 1032;
  if (size > kBestRatio * stored.size()) return Damaged();
  std::string data(size, '\0');
  z_stream stream = {};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(stored.data()));
  stream.avail_in = stored.size();
  stream.next_out = reinterpret_cast<Bytef*>(data.data());
  stream.avail_out = size;
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return Status::NoMemoryLeft();
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!is_whole) return Damaged();
  return data;
}

Result<std::string> Contents(std::string_view file,
                             const DirectoryEntry& entry) {
  if (entry.size > kMostBytes)
    return Unsupported("it has over 2 GiB; give it with --input");
  TENON_ASSIGN(const auto header, RecordAt<LocalHeader>(file, entry.offset));
  const size_t start =
      entry.offset + sizeof header + header.name_size + header.extra_size;
  TENON_ASSIGN(const std::string_view stored,
               Part(file, start, entry.stored_size));
  TENON_ASSIGN(std::string data, entry.method == Z_DEFLATED
                                     ? Inflated(stored, entry.size)
                                     : std::string(stored));
  if (crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size()) !=
      entry.crc)
    return Damaged();
  return data;
}

Result<std::vector<NpzEntry>> Parse(std::string_view file) {
  TENON_ASSIGN(const auto end,
               RecordAt<DirectoryEnd>(file, file.rfind(DirectoryEnd::kMagic)));
  std::vector<NpzEntry> entries;
  for (size_t at = end.offset; at < size_t{end.offset} + end.size;) {
    TENON_ASSIGN(const auto entry, RecordAt<DirectoryEntry>(file, at));
    TENON_ASSIGN(std::string_view name,
                 Part(file, at + sizeof entry, entry.name_size));
    if (name.ends_with(".npy")) name.remove_suffix(4);
    Result<std::string> npy = Contents(file, entry);
    TENON_TRY(npy.status().At("array \"", name, "\""));
    entries.push_back({std::string(name), *std::move(npy)});
    at +=
        sizeof entry + entry.name_size + entry.extra_size + entry.comment_size;
  }
  return entries;
}

}  // namespace

Result<std::vector<NpzEntry>> ReadNpz(const std::string& path) {
  TENON_ASSIGN(const auto file, InputFile::Open(path));
  if (file.size() > kMostBytes)
    return Unsupported(path, " has over 2 GiB; give its arrays with --input");
  std::string bytes(file.size(), '\0');
  TENON_TRY(file.ReadInto(std::as_writable_bytes(std::span(bytes)), 0));
  Result<std::vector<NpzEntry>> entries = Parse(bytes);
  TENON_TRY(entries.status().At(path));
  return entries;
}

}  // namespace tenon::cli
