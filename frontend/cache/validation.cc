#include "frontend/cache/validation.h"

#include <algorithm>
#include <tuple>
#include <type_traits>

#include "runtime/base/function_ref.h"
#include "runtime/platform/cache_file.h"
#include "runtime/platform/identity.h"

namespace tenon::cache {
namespace {

using enum CacheFile::Mode;

// Of a file whose stamp, once it has been read, still passes `is_unchanged`.
Result<Digest> DigestOfUnchanged(
    const std::string& path, size_t size,
    FunctionRef<bool(const FileStamp&)> is_unchanged) {
  TENON_ASSIGN(const CacheFile file, CacheFile::Open(path, kRead));
  Result<Digest> digest = DigestOf(file, size);
  TENON_ASSIGN(const FileStamp after, file.Stamp());
  if (!is_unchanged(after)) return InputFile::Changed(path);
  return digest;
}

// Of the files, and then of the entry.
Result<std::vector<FileStamp>> StampsOf(const EntryReader& entry) {
  std::vector<FileStamp> stamps;
  for (const SourceFile& source : entry.index().provenance.files) {
    TENON_ASSIGN(const CacheFile file, CacheFile::Open(source.path, kRead));
    TENON_ASSIGN(stamps.emplace_back(), file.Stamp());
  }
  stamps.push_back(entry.stamp());
  return stamps;
}

Status Stale(const std::string& path) { return IoError(path, " has changed"); }

Status CheckContents(const EntryReader& entry,
                     std::span<const FileStamp> stamps) {
  const std::vector<SourceFile>& files = entry.index().provenance.files;
  for (size_t i = 0; i < files.size(); ++i) {
    const auto& [path, size, stored] = files[i];
    const auto is_unchanged = [&](const FileStamp& now) {
      return now.version == stamps[i].version;
    };
    if (stamps[i].version.size != size) return Stale(path);
    TENON_ASSIGN(const Digest digest,
                 DigestOfUnchanged(path, size, is_unchanged));
    if (digest != stored) return Stale(path);
  }
  return entry.CheckWeights();
}

bool HasReceipt(const std::string& path, const Digest& receipt) {
  const Result<CacheFile> file = CacheFile::Open(path, kRead);
  Digest stored;
  return file.ok() &&
         file->ReadInto(std::as_writable_bytes(std::span(stored)), 0).ok() &&
         stored == receipt;
}

// A receipt that is missing or torn only costs another check.
void LeaveReceipt(const std::string& path, const Digest& receipt) {
  if (const Result<CacheFile> file = CacheFile::Open(path, kUpdate); file.ok())
    std::ignore = file->Write(std::as_bytes(std::span(receipt)), 0);
}

}  // namespace

bool StampLaterWrites(const std::string& path) {
  const Result<CacheFile> file = CacheFile::Open(path, kRead);
  return file.ok() && file->StampLaterWrites();
}

std::vector<SourceFile> DescribeFiles(
    const std::map<std::string, InputFile::Version>& files,
    std::chrono::system_clock::time_point start) {
  std::vector<SourceFile> described;
  described.reserve(files.size());
  for (const auto& [path, version] : files) {
    // The version alone would miss a writer that restores the file's time.
    const auto is_unchanged = [&](const FileStamp& now) {
      return now.version == version && !now.ChangedSince(start);
    };
    const Result<Digest> digest =
        DigestOfUnchanged(path, version.size, is_unchanged);
    described.push_back(digest.ok() ? SourceFile{path, version.size, *digest}
                                    : SourceFile{path, -1});
  }
  return described;
}

Status Validate(const EntryReader& entry, const std::string& receipt_path) {
  static_assert(std::has_unique_object_representations_v<FileStamp>);
  TENON_ASSIGN(const std::vector<FileStamp> stamps, StampsOf(entry));
  const std::string boot = BootId();
  const Digest receipt =
      DigestOf(std::as_bytes(std::span(stamps)), DigestOf(boot));
  if (HasReceipt(receipt_path, receipt)) return Ok();
  const bool stamps_tell =
      !boot.empty() && std::ranges::all_of(stamps, &FileStamp::AwaitNextTick) &&
      std::ranges::all_of(entry.index().provenance.files, StampLaterWrites,
                          &SourceFile::path);
  TENON_TRY(CheckContents(entry, stamps));
  if (stamps_tell) LeaveReceipt(receipt_path, receipt);
  return Ok();
}

}  // namespace tenon::cache
