// A model that is about to be loaded, and what its loader does to it.

#ifndef TENON_FRONTEND_API_MODEL_SOURCE_H_
#define TENON_FRONTEND_API_MODEL_SOURCE_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "frontend/onnx/model.h"
#include "frontend/onnx/reader.h"
#include "frontend/passes/optimize.h"
#include "runtime/base/function_ref.h"

namespace tenon {

// A load that a weight cache serves calls neither `read` nor `specialize`.
struct ModelSource {
  // One of these two is what `read` reads.
  std::string_view path;
  std::span<const std::byte> bytes;
  FunctionRef<Result<onnx::Model>(const onnx::ReadOptions&)> read;
  // Names what `read` and `specialize` change in the model, if anything.
  std::string_view variant;
  passes::Specialization specialize;
  // What those two leave for the loader. A weight cache stores and restores it.
  std::string* findings = nullptr;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_MODEL_SOURCE_H_
