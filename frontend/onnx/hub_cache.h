// The links of the Hugging Face cache. A repository's file is a link,
//
//   HUB/models--OWNER--NAME/snapshots/REVISION/PATH
//
// to a blob, HUB/models--OWNER--NAME/blobs/ETAG. That may in turn be a link
// into a store that all repositories share, HUB/blobs/PREFIX/HASH.

#ifndef TENON_FRONTEND_ONNX_HUB_CACHE_H_
#define TENON_FRONTEND_ONNX_HUB_CACHE_H_

#include <filesystem>

namespace tenon::onnx {

// The real path of the repository through one of whose blobs `path` leads.
// Empty if there is none, or if that blob leads anywhere but into the store.
std::filesystem::path HubRepositoryOf(std::filesystem::path path);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_HUB_CACHE_H_
