// What a model's WebAssembly module offers to loader.mjs.
//
// A run's inputs are pushed on a stack, and its outputs then take their place.
// A function that can fail returns false, and leaves its message as the text.

#include "tools/wasm/exports.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#define TENON_EXPORT(name) [[clang::export_name(name)]]

namespace tenon::wasm {
namespace {

struct Instance {
  std::unique_ptr<LoadedProgram> program;
  std::vector<Value> stack;
  Shape shape;                  // Of the next tensor.
  std::vector<Buffer> strings;  // What the inputs' strings point at.
  std::string text;
};

constinit Instance* instance = nullptr;

bool Succeeded(const Status& status) {
  instance->text = status.message();
  return status.ok();
}

std::vector<Value> Pop(size_t count) {
  std::vector<Value> top(count);
  for (; count > 0; instance->stack.pop_back())
    top[--count] = instance->stack.back();
  return top;
}

Status Run() {
  const std::vector<Value> arguments = std::move(instance->stack);
  TENON_TRY(instance->program->signature().Check(arguments));
  TENON_ASSIGN(instance->stack, instance->program->Run(arguments));
  return Ok();
}

}  // namespace

// It comes before any other.
TENON_EXPORT("load") bool Load() {
  instance = new Instance;
  auto loaded = Program().Load({.threads = 1});
  const bool succeeded = Succeeded(loaded.status());
  if (succeeded) instance->program = *std::move(loaded);
  return succeeded;
}

TENON_EXPORT("textData") const char* TextData() {
  return instance->text.data();
}

TENON_EXPORT("textSize") size_t TextSize() { return instance->text.size(); }

// The signature.

// Null after the last.
TENON_EXPORT("info") const ValueInfo* Info(bool is_output, size_t position) {
  const Signature& signature = instance->program->signature();
  const auto& infos = is_output ? signature.outputs() : signature.inputs();
  return position < infos.size() ? &infos[position] : nullptr;
}

TENON_EXPORT("infoName") void InfoName(const ValueInfo* info) {
  instance->text = info->name;
}

TENON_EXPORT("infoType") void InfoType(const ValueInfo* info) {
  instance->text = StrCat(info->type);
}

// Negative if it is open.
TENON_EXPORT("infoRank") int InfoRank(const ValueInfo* info) {
  return info->shape ? static_cast<int>(info->shape->size()) : -1;
}

// Negative if it is open, and the text is then its name.
TENON_EXPORT("infoExtent")
int64_t InfoExtent(const ValueInfo* info, size_t axis) {
  const DimInfo& dim = (*info->shape)[axis];
  instance->text = dim.name;
  return dim.size.value_or(-1);
}

// The inputs.

TENON_EXPORT("addExtent") void AddExtent(int64_t extent) {
  instance->shape.push_back(extent);
}

// With the extents that were added since the last. The caller fills it.
TENON_EXPORT("pushTensor") bool PushTensor(ElementType type) {
  const Result<Tensor> tensor =
      Tensor::Allocate(type, std::exchange(instance->shape, {}));
  if (tensor.ok()) instance->stack.emplace_back(*tensor);
  return Succeeded(tensor.status());
}

// Gives an element of the tensor on top so many bytes, for the caller to fill.
TENON_EXPORT("reserveString") bool ReserveString(size_t index, size_t bytes) {
  const Result<Buffer> buffer = Host().Allocate(bytes);
  if (buffer.ok()) {
    instance->strings.push_back(*buffer);
    instance->stack.back().tensor().mutable_data<std::string_view>()[index] = {
        reinterpret_cast<const char*>(buffer->get()), bytes};
  }
  return Succeeded(buffer.status());
}

TENON_EXPORT("pushNone") void PushNone() { instance->stack.push_back({}); }

// These two take their parts from the stack.
TENON_EXPORT("pushSequence") void PushSequence(size_t count) {
  instance->stack.push_back(Value::Sequence(Pop(count)));
}

TENON_EXPORT("pushMap") void PushMap() {
  const std::vector<Value> parts = Pop(2);
  instance->stack.push_back(Value::Map(parts[0].tensor(), parts[1].tensor()));
}

TENON_EXPORT("run") bool RunModel() { return Succeeded(Run()); }

// Ends a run, whether it failed or not.
TENON_EXPORT("clear") void Clear() {
  instance->stack.clear();
  instance->strings.clear();
}

// Values.

// From the bottom of the stack, or from its top if `position` is negative.
TENON_EXPORT("value") const Value* ValueAt(int position) {
  const std::vector<Value>& stack = instance->stack;
  return &stack[position < 0 ? stack.size() + position : position];
}

TENON_EXPORT("isNone") bool IsNone(const Value* value) {
  return value->is_none();
}

TENON_EXPORT("itemCount") size_t ItemCount(const Value* value) {
  return value->items().size();
}

TENON_EXPORT("item") const Value* Item(const Value* value, size_t position) {
  return &value->items()[position];
}

TENON_EXPORT("rank") size_t Rank(const Value* value) {
  return value->tensor().rank();
}

TENON_EXPORT("extent") int64_t Extent(const Value* value, size_t axis) {
  return value->tensor().shape()[axis];
}

TENON_EXPORT("data") const std::byte* Data(const Value* value) {
  return value->tensor().raw();
}

TENON_EXPORT("stringData")
const char* StringData(const Value* value, size_t index) {
  return value->tensor().data<std::string_view>()[index].data();
}

TENON_EXPORT("stringSize") size_t StringSize(const Value* value, size_t index) {
  return value->tensor().data<std::string_view>()[index].size();
}

}  // namespace tenon::wasm
