// One file of a weight cache: a lowered model, its constants, and what its
// kernels have packed.
//
// The constants that were packed are there too, since a kernel's Create may
// read them. If it does not, they stay on the disk.

#ifndef TENON_FRONTEND_CACHE_ENTRY_H_
#define TENON_FRONTEND_CACHE_ENTRY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "frontend/cache/archive.h"
#include "frontend/cache/digest.h"

namespace tenon::cache {

// A file that the model was read from.
struct SourceFile {
  std::string path;
  int64_t size = 0;  // Negative if the contents are not known.
  Digest digest = {};
};

// What an entry was made from.
struct Provenance {
  std::string key;  // All but the contents of the files.
  std::vector<SourceFile> files;
};

// Bytes of an entry.
struct Extent {
  size_t offset = 0;
  size_t size = 0;
};

// It follows the weights.
struct Index {
  Provenance provenance;
  std::string findings;  // See ModelSource.
  std::string model;
  std::vector<Extent> constants;         // By number.
  std::map<std::string, Extent> packed;  // By References::PackedName.
};

// It follows the index, and ends the file.
struct Footer {
  size_t index_offset;
  size_t index_size;
  Digest of_weights;
  Digest of_index;
};

inline void Transfer(Archive& archive, SourceFile& file) {
  auto& [path, size, digest] = file;
  archive(path, size, digest);
}

inline void Transfer(Archive& archive, Extent& extent) {
  archive(extent.offset, extent.size);
}

inline void Transfer(Archive& archive, Index& index) {
  auto& [provenance, findings, model, constants, packed] = index;
  archive(provenance.key, provenance.files, findings, model, constants, packed);
}

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_ENTRY_H_
