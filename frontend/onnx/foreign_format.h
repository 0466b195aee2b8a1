// Recognises the files that people most often mistake for ONNX files.

#ifndef TENON_FRONTEND_ONNX_FOREIGN_FORMAT_H_
#define TENON_FRONTEND_ONNX_FOREIGN_FORMAT_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "runtime/base/status.h"

namespace tenon::onnx {

// How much of a file's start these look at.
inline constexpr size_t kFormatBytes = 1024;

// Fails with "`source` is a zip archive, not a `kind`; ..." or the like, if
// `bytes` start as a known format does.
Status RefuseForeignFormat(std::span<const std::byte> bytes,
                           std::string_view source, std::string_view kind);

// The same, for only what a download leaves in place of a file: a Git LFS
// pointer or a web page.
Status RefuseFailedDownload(std::span<const std::byte> bytes,
                            std::string_view source, std::string_view kind);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_FOREIGN_FORMAT_H_
