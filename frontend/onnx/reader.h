// Reads an ONNX model. The result owns all its memory, so the file may change
// or go away afterwards.

#ifndef TENON_FRONTEND_ONNX_READER_H_
#define TENON_FRONTEND_ONNX_READER_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "frontend/onnx/model.h"
#include "runtime/base/limits.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/platform/input_file.h"

namespace tenon::onnx {

struct ReadOptions {
  Limits limits;
  // Where external data lies, if not beside the model's file.
  std::string data_folder;
  // For the weights.
  const Allocator* allocator = &Host();
  // If not null, it gets each file that was read, by its path.
  std::map<std::string, InputFile::Version>* files = nullptr;
  // If not null, it is called with each file's path before that is read.
  void (*before_reading)(const std::string& path) = nullptr;
};

// Every error names the file.
Result<Model> ReadModel(const std::string& path,
                        const ReadOptions& options = {});

// Without a data folder it reads no file, and refuses external data.
Result<Model> ParseModel(std::span<const std::byte> bytes,
                         const ReadOptions& options = {});

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_READER_H_
