#include "testing/fuzz/exercise.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>
#include "frontend/api/engine.h"
#include "ops/core/linked_ops.h"

namespace tenon::fuzz {
namespace {

constexpr int64_t kMostBytes = 1 << 20;

bool Succeeded(const Status& status) {
  if (status.code() == StatusCode::kInternal ||
      (!status.ok() && std::getenv("EXPLAIN") != nullptr))
    std::fprintf(stderr, "%s\n", StrCat(status.message()).c_str());
  if (status.code() == StatusCode::kInternal) std::abort();
  return status.ok();
}

// Zeros, with `open` for each extent that the model leaves open.
Value Blank(const ValueInfo& info, int64_t open) {
  Shape shape;
  for (const DimInfo& dim : info.shape.value_or(std::vector<DimInfo>(1)))
    shape.push_back(dim.size.value_or(open));
  if (info.type.is_map()) shape = {1};
  const auto zeros = [&](ElementType type) {
    const Result<size_t> bytes = CheckedBytes(type, shape);
    Tensor tensor = *Tensor::Allocate(
        type, bytes.ok() && *bytes <= kMostBytes ? shape : Shape{0});
    std::fill_n(tensor.mutable_raw(), tensor.bytes(), std::byte{0});
    return tensor;
  };
  Value value = zeros(info.type.element);
  if (info.type.is_map())
    value = Value::Map(zeros(info.type.map_key), value.tensor());
  return info.type.sequence ? Value::Sequence({value, value}) : value;
}

}  // namespace

SessionOptions FuzzingOptions(bool optimize) {
  return {.threads = 1,
          .optimize = optimize,
          .limits = {.nodes = 5000,
                     .constant_bytes = kMostBytes,
                     .run_bytes = kMostBytes,
                     .run_milliseconds = 100}};
}

void Exercise(onnx::Model model, const SessionOptions& options) {
  const auto engine =
      Engine::Create(std::move(model), options, LinkedOps(), Host());
  if (!Succeeded(engine.status())) return;
  for (const int64_t open : {2, 1}) {
    std::vector<NamedValue> inputs;
    for (const ValueInfo& info : (*engine)->signature().inputs())
      inputs.push_back({info.name, Blank(info, open)});
    const Result<std::vector<Value>> outputs = (*engine)->Run(inputs);
    if (!Succeeded(outputs.status())) continue;
    for (const Value& output : *outputs)
      Succeeded(
          output.Transform([](const Tensor& tensor) { return tensor.Clone(); })
              .status());
  }
}

}  // namespace tenon::fuzz
