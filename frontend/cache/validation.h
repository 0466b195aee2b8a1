// Whether an entry is whole, and was made from the files as they are now.
//
// Only the contents can tell, and reading them takes as long as a load. So a
// check that passes leaves a receipt: a digest of the stamps of all those files
// and of the entry. While it fits, none has been written since. It is void once
// the machine restarts, since a crash may have lost part of the entry.

#ifndef TENON_FRONTEND_CACHE_VALIDATION_H_
#define TENON_FRONTEND_CACHE_VALIDATION_H_

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "frontend/cache/entry.h"
#include "frontend/cache/entry_reader.h"
#include "runtime/platform/input_file.h"

namespace tenon::cache {

// Writes a file back, since a write through a shared mapping stamps only a
// clean page's file. Returns whether every later write will stamp it.
bool StampLaterWrites(const std::string& path);

// The files were read after `start`. One that has changed since gets a
// description that no file fits, so that the entry serves only its writer.
std::vector<SourceFile> DescribeFiles(
    const std::map<std::string, InputFile::Version>& files,
    std::chrono::system_clock::time_point start);

// The receipt need not exist, nor be writable.
Status Validate(const EntryReader& entry, const std::string& receipt_path);

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_VALIDATION_H_
