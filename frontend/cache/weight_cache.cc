#include "frontend/cache/weight_cache.h"

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "frontend/cache/archive.h"
#include "frontend/cache/entry_reader.h"
#include "frontend/cache/entry_writer.h"
#include "frontend/cache/validation.h"
#include "ops/cpu/features.h"
#include "runtime/platform/identity.h"
#include "runtime/platform/pages.h"
#include "runtime/platform/process.h"
#include "runtime/weight_heap.h"

namespace tenon::cache {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kName = "weight cache";

// Links and ".." stay, since they decide where external data is looked for.
Result<std::string> Absolute(std::string_view path) {
  if (path.empty()) return std::string();
  std::error_code error;
  fs::path absolute;
  for (const fs::path& part : fs::absolute(path, error)) {
    if (part != ".") absolute /= part;
  }
  if (error) return IoError("cannot find ", path, ": ", error.message());
  return absolute.native();
}

// All that decides what an entry holds, but for the contents of files.
Result<std::string> KeyOf(const ModelSource& source,
                          const SessionOptions& options) {
  // Each option is named here, so that a new one cannot be overlooked.
  const auto& [threads, optimize, device, dims, extra_outputs, cpu_fallback,
               tf32, limits, data_folder, allow_newer_opsets, keep_memory,
               weight_cache] = options;
  const auto& [nesting, rank, nodes, constant_bytes, run_bytes,
               run_milliseconds] = limits;
  Digest build = {};
  for (const auto part : BuildIdentity()) build = DigestOf(part, build);
  TENON_ASSIGN(const std::string path, Absolute(source.path));
  TENON_ASSIGN(const std::string data_path, Absolute(data_folder));
  return Encode(build, cpu::ActiveFeatures().bits, cpu::CacheBytes(), path,
                DigestOf(source.bytes), data_path, std::string(source.variant),
                optimize, dims, extra_outputs, allow_newer_opsets, nesting,
                rank, nodes, constant_bytes);
}

std::string Hexadecimal(uint64_t number) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, number);
  return digits;
}

// The place of one key in the folder. A model that is exported again takes that
// of the old one.
class Place {
 public:
  Place(const std::string& folder, std::string key)
      : folder_(folder), key_(std::move(key)) {
    const Digest name = DigestOf(key_);
    stem_ = folder_ / (Hexadecimal(name[0]) + Hexadecimal(name[1]));
  }

  // Creates a file at the path, and writes an entry into it.
  using Writer = FunctionRef<Result<CacheFile>(const std::string& path)>;

  // Of the loads that miss at once, one writes and the others wait.
  Result<EntryReader> FindOrWrite(Writer write) const {
    Result<EntryReader> found = Find();
    if (found.ok()) return found;
    Result<CacheFile> lock = OpenLock();
    if (!lock.ok()) {
      return Status(
          lock.status().code(),
          StrCat(kName, ": ", lock.status().message(),
                 "; there is no valid entry: ", found.status().message()));
    }
    // Under the lock, the next writer replaces what a killed one has left.
    const std::string partial = StrCat(
        stem_, lock->Lock() ? "" : "." + Hexadecimal(RandomSeed().value_or(0)),
        ".partial");
    if (Result<EntryReader> entry = Find(); entry.ok()) return entry;
    // A stale entry may hold the room that the new one needs.
    Remove(entry_path());
    Result<EntryReader> written = Publish(partial, write);
    if (!written.ok()) Remove(partial);
    return written;
  }

 private:
  static void Remove(const std::string& path) {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  std::string entry_path() const { return stem_ + ".weights"; }
  std::string receipt_path() const { return stem_ + ".receipt"; }

  Result<EntryReader> Find() const {
    TENON_ASSIGN(CacheFile file,
                 CacheFile::Open(entry_path(), CacheFile::Mode::kRead));
    TENON_ASSIGN(EntryReader entry, EntryReader::Open(std::move(file)));
    if (entry.index().provenance.key != key_)
      return IoError(entry_path(), " is the entry of another model");
    TENON_TRY(Validate(entry, receipt_path()));
    return entry;
  }

  // The receipt serves as the lock, since it is never replaced.
  Result<CacheFile> OpenLock() const {
    if (stem_.find('\0') != std::string::npos)
      return Invalid("a path cannot hold a null character");
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error)
      return IoError("cannot create ", folder_.native(), ": ", error.message());
    return CacheFile::Open(receipt_path(), CacheFile::Mode::kUpdate);
  }

  Result<EntryReader> Publish(const std::string& partial, Writer write) const {
    TENON_ASSIGN(CacheFile file, write(partial));
    std::error_code error;
    fs::rename(partial, entry_path(), error);
    // The file is gone if the folder has been emptied.
    if (error && error != std::errc::no_such_file_or_directory)
      return IoError(kName, ": cannot write ", entry_path(), ": ",
                     error.message());
    if (Result<EntryReader> entry = Find(); entry.ok()) return entry;
    // The model was replaced meanwhile, or the folder emptied. What was written
    // is still the model that this load read.
    Result<EntryReader> own = EntryReader::Open(std::move(file));
    TENON_TRY((own.ok() ? own->CheckWeights() : own.status()).At(kName));
    return own;
  }

  fs::path folder_;
  std::string key_;
  std::string stem_;
};

// An entry holds the weights, so others may read it only if they may read the
// model. Bytes may have been decrypted.
Result<CacheFile> CreateEntry(const std::string& path,
                              const ModelSource& source,
                              std::span<const SourceFile> files) {
  using enum CacheFile::Mode;
  const bool is_public =
      source.bytes.empty() &&
      std::ranges::all_of(files, IsPublic, &SourceFile::path);
  Result<CacheFile> file =
      CacheFile::Open(path, is_public ? kReplace : kReplacePrivately);
  TENON_TRY(file.status().At(kName));
  return file;
}

Result<CacheFile> LoadInto(const std::string& path, const std::string& key,
                           const ModelSource& source,
                           const SessionOptions& options,
                           const OpTable& table) {
  TENON_ASSIGN(const auto pool, StartThreads(options.threads));
  const WeightHeap heap;
  std::map<std::string, InputFile::Version> files;
  const auto start = std::chrono::system_clock::now();
  // DescribeFiles reads them again, and tells by their stamps that they are the
  // same.
  const auto write_back = [](const std::string& file) {
    StampLaterWrites(file);
  };
  TENON_ASSIGN(onnx::Model model,
               source.read({options.limits, options.data_folder, &heap, &files,
                            write_back}));
  Index index = {{key, DescribeFiles(files, start)}};
  for (SourceFile& each : index.provenance.files) {
    TENON_ASSIGN(each.path, Absolute(each.path));
  }
  TENON_ASSIGN(CacheFile file,
               CreateEntry(path, source, index.provenance.files));
  TENON_ASSIGN(LoweredModel lowered,
               LowerModel(std::move(model), options, table, Host(), *pool, heap,
                          source.specialize));
  if (source.findings != nullptr) index.findings = *source.findings;
  TENON_TRY(WriteEntry(file, std::move(index), std::move(lowered),
                       {table, *pool, options.limits, heap}));
  return file;
}

}  // namespace

Result<std::unique_ptr<Engine>> LoadEngine(const std::string& folder,
                                           const ModelSource& source,
                                           const SessionOptions& options,
                                           const OpTable& table) {
  TENON_TRY(CheckLimits(options.limits));
  TENON_ASSIGN(const std::string key, KeyOf(source, options));
  const auto write = [&](const std::string& path) {
    Result<CacheFile> file = LoadInto(path, key, source, options, table);
    // The writer too goes on from the entry, and so shares its weights.
    TrimHeap();
    return file;
  };
  TENON_ASSIGN(const EntryReader entry, Place(folder, key).FindOrWrite(write));
  if (source.findings != nullptr) *source.findings = entry.index().findings;
  return entry.CreateEngine(options, table);
}

}  // namespace tenon::cache
