// A file of one protobuf message, in memory but for its weights.
//
// The decoder only points at a tensor's `raw_data`, and never reads it. So the
// large ones stay in the file, until each is read straight into its tensor.
// Their place among the bytes is a hole that takes no memory.

#ifndef TENON_FRONTEND_ONNX_MESSAGE_FILE_H_
#define TENON_FRONTEND_ONNX_MESSAGE_FILE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "frontend/onnx/wire.h"
#include "runtime/base/status.h"
#include "runtime/platform/input_file.h"

namespace tenon::onnx {

class MessageFile {
 public:
  // It fails only if the file cannot be read. The decoder judges the contents.
  static Result<MessageFile> Open(const std::string& path,
                                  const upb_MiniTable& layout);

  const InputFile::Version& version() const { return file_.version(); }

  // For the decoder.
  std::span<const std::byte> bytes() const {
    return {image_.get(), file_.size()};
  }

  // Frees the long lists of numbers in bytes(), once the decoder has made its
  // own copies.
  void ReleaseNumbers() const;

  // `raw_data` is that of a tensor that was decoded from bytes().
  Status CopyRawData(std::span<const std::byte> raw_data,
                     std::byte* target) const;

 private:
  struct Unmap {
    void operator()(std::byte* start) const;
    size_t bytes;
  };

  explicit MessageFile(InputFile file) : file_(std::move(file)) {}

  // Reads the fields from `at` to `end`, and stops at one that is malformed.
  Status ReadFields(const upb_MiniTable& layout, size_t at, size_t end,
                    int depth);
  Status ReadLargeField(const upb_MiniTable& layout, uint32_t number,
                        size_t begin, size_t end, int depth);
  Status ReadUpTo(size_t end);

  InputFile file_;
  std::unique_ptr<std::byte, Unmap> image_ = {nullptr, Unmap{0}};
  size_t done_ = 0;  // All before it is read, or is a hole.
  std::vector<std::pair<size_t, size_t>> numbers_;  // Begins and ends.
};

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_MESSAGE_FILE_H_
