// Finds the bytes of a tensor that is stored beside its model.
//
// A model may come from anyone, so it cannot name files elsewhere: the data
// must lie under the model's folder or, when the model is a symbolic link,
// under the folder of the file that the link leads to. In the Hugging Face
// cache it may also be any blob of the model's own repository.

#ifndef TENON_FRONTEND_ONNX_EXTERNAL_DATA_H_
#define TENON_FRONTEND_ONNX_EXTERNAL_DATA_H_

#include <cstddef>
#include <map>
#include <string>

#include "frontend/onnx/wire.h"
#include "runtime/base/status.h"
#include "runtime/platform/input_file.h"

namespace tenon::onnx {

// The files that one load has opened. A model may have too many to keep open.
class FileVersions {
 public:
  // Fails if the path has led to another version before.
  Status Note(const std::string& path, const InputFile::Version& version);

  // Fails unless each path still leads to the version that was noted.
  Status CheckUnchanged() const;

  const std::map<std::string, InputFile::Version>& by_path() const {
    return by_path_;
  }

  // If not null, Note calls it with each new path.
  void (*on_new_path)(const std::string& path) = nullptr;

 private:
  std::map<std::string, InputFile::Version> by_path_;
};

struct ExternalData {
  std::string path;  // With every link resolved.
  InputFile file;
  size_t offset;  // Of the tensor in `file`.
};

// Fails unless the tensor's entries describe exactly `size` bytes that exist.
// A `folder` that is not empty takes the place of the model's.
Result<ExternalData> OpenExternalData(const onnx_TensorProto* tensor,
                                      size_t size,
                                      const std::string& model_path,
                                      const std::string& folder,
                                      FileVersions& versions);

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_EXTERNAL_DATA_H_
