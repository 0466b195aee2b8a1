// Makes an engine of an entry, with its weights mapped.

#ifndef TENON_FRONTEND_CACHE_ENTRY_READER_H_
#define TENON_FRONTEND_CACHE_ENTRY_READER_H_

#include <memory>
#include <string>

#include "frontend/api/engine.h"
#include "frontend/cache/entry.h"
#include "runtime/platform/cache_file.h"

namespace tenon::cache {

class EntryReader {
 public:
  // It reads and checks the index, but not the weights.
  static Result<EntryReader> Open(CacheFile file);

  const Index& index() const { return index_; }
  // As it was when the file was opened.
  const FileStamp& stamp() const { return stamp_; }

  // Reads them all, and keeps none in memory.
  Status CheckWeights() const;

  Result<std::unique_ptr<Engine>> CreateEngine(const SessionOptions& options,
                                               const OpTable& table) const;

 private:
  explicit EntryReader(CacheFile file) : file_(std::move(file)) {}

  CacheFile file_;
  FileStamp stamp_;
  Footer footer_ = {};
  Index index_;
};

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_ENTRY_READER_H_
