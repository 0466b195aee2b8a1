// Takes any bytes for a model's file, through to a run.

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "frontend/onnx/reader.h"
#include "testing/fuzz/exercise.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const tenon::SessionOptions options =
      tenon::fuzz::FuzzingOptions(size % 4 != 0);
  auto model = tenon::onnx::ParseModel(std::as_bytes(std::span(data, size)),
                                       {options.limits});
  if (model.ok()) tenon::fuzz::Exercise(*std::move(model), options);
  return 0;
}
