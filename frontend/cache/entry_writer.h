// Packs a model's weights into a new entry.

#ifndef TENON_FRONTEND_CACHE_ENTRY_WRITER_H_
#define TENON_FRONTEND_CACHE_ENTRY_WRITER_H_

#include "frontend/api/engine.h"
#include "frontend/cache/entry.h"
#include "runtime/platform/cache_file.h"

namespace tenon::cache {

// What creating a model's kernels takes.
struct Packing {
  const OpTable& table;
  ThreadPool& pool;
  const Limits& limits;
  const Allocator& allocator;
};

// `file` is empty. `index` has the provenance and the findings.
Status WriteEntry(const CacheFile& file, Index index, LoweredModel model,
                  const Packing& packing);

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_ENTRY_WRITER_H_
