#include "runtime/compiled/program_builder.h"
#include "runtime/executor/device_runner.h"
#include "runtime/executor/transfer.h"

#include <numeric>
#include <span>

namespace tenon {
namespace {

using Extents = std::optional<ProgramBuilder::List<ProgramBuilder::Extent>>;

ValueInfo Describe(std::string_view name, ValueType type, Extents shape) {
  ValueInfo info{std::string(name), type};
  if (!shape) return info;
  DimInfo* dim = info.shape.emplace(shape->size()).data();
  for (const auto& [size, dim_name] : *shape) {
    if (size >= 0) dim->size = size;
    dim++->name = dim_name;
  }
  return info;
}

}  // namespace

ProgramBuilder::ProgramBuilder(const std::byte* weights)
    : embedded_(Tensor::Scalar(0).owner(), const_cast<std::byte*>(weights)) {}

ProgramBuilder::ProgramBuilder(const InputFile& weights) : file_(&weights) {}

void ProgramBuilder::DeclareInput(std::string_view name, ValueType type,
                                  Extents shape) {
  signature_.AddInput(Describe(name, type, shape));
}

void ProgramBuilder::DeclareOutput(std::string_view name, ValueType type,
                                   Extents shape) {
  signature_.AddOutput(Describe(name, type, shape));
}

void ProgramBuilder::Input(TypedSlot slot) {
  Define(slot);
  blueprint_.inputs.push_back(slot.id);
}

void ProgramBuilder::Constant(SlotId slot, ElementType type,
                              List<int64_t> shape, size_t offset) {
  Define({slot, {type}}).constant = TensorAt(type, shape, offset);
}

void ProgramBuilder::Transfer(std::string_view label, SlotId from,
                              TypedSlot to) {
  AddStep(label, kTransfer, nullptr, [](const void* /*op*/) {}, {from}, {to});
}

void ProgramBuilder::PutOnDevice(List<SlotId> slots, List<size_t> steps) {
  blueprint_.make_device_runner = MakeDeviceRunner;
  for (const SlotId slot : slots) blueprint_.slots[slot].on_device = true;
  for (const size_t step : steps) blueprint_.steps[step].on_device = true;
}

void ProgramBuilder::Body(void (*build)(ProgramBuilder&),
                          List<SlotId> captures) {
  Blueprint outer = std::exchange(blueprint_, {});
  build(*this);
  outer.steps.back().bodies.push_back({std::move(blueprint_), captures});
  blueprint_ = std::move(outer);
}

void ProgramBuilder::Outputs(List<SlotId> slots) {
  for (const SlotId slot : slots) blueprint_.outputs.push_back(slot);
}

Tensor ProgramBuilder::TensorAt(ElementType type, List<int64_t> shape,
                                size_t offset) {
  Tensor tensor = Tensor::Borrow(type, shape, nullptr);
  if (type != ElementType::kString) {
    const Buffer bytes = BytesAt(offset, tensor.bytes());
    tensor.Bind(bytes.get(), bytes);
    return tensor;
  }
  Buffer text;
  const auto views = ViewsAt(tensor.size(), offset, text);
  tensor.Bind(reinterpret_cast<const std::byte*>(views.data()));
  const Result<Tensor> copy = tensor.Clone();
  if (status_.ok()) status_ = copy.status();
  return copy.ok() ? *copy : Tensor();
}

std::vector<std::string> ProgramBuilder::StringsAt(int64_t count,
                                                   size_t offset) {
  Buffer text;
  const std::vector<std::string_view> views = ViewsAt(count, offset, text);
  return {views.begin(), views.end()};
}

Result<std::unique_ptr<Executable>> ProgramBuilder::Finish(
    const Device& device, std::unique_ptr<ThreadPool> pool) && {
  TENON_TRY(status_);
  return Executable::Create(std::move(blueprint_), std::move(signature_),
                            device, std::move(pool));
}

void ProgramBuilder::AddStep(std::string_view label, const KernelDef& kernel,
                             const void* op, void (*destroy)(const void*),
                             List<SlotId> inputs, List<TypedSlot> outputs) {
  Blueprint::Step& step = blueprint_.steps.emplace_back();
  step.label = label;
  step.kernel = &kernel;
  step.op.reset(op, destroy);
  for (const SlotId input : inputs) step.inputs.push_back(input);
  for (const TypedSlot& output : outputs) {
    step.outputs.push_back(output.id);
    if (output.id != kNoSlot) Define(output);
  }
}

Blueprint::Slot& ProgramBuilder::Define(TypedSlot slot) {
  std::vector<Blueprint::Slot>& slots = blueprint_.slots;
  while (std::ssize(slots) <= slot.id) slots.emplace_back();
  slots[slot.id].type = slot.type;
  return slots[slot.id];
}

Buffer ProgramBuilder::BytesAt(size_t offset, size_t bytes) {
  if (file_ == nullptr) return {embedded_, embedded_.get() + offset};
  if (!status_.ok()) return nullptr;
  Result<Buffer> read = Host().Allocate(bytes);
  status_ =
      read.ok() ? file_->ReadInto({read->get(), bytes}, offset) : read.status();
  return status_.ok() ? *std::move(read) : nullptr;
}

std::vector<std::string_view> ProgramBuilder::ViewsAt(int64_t count,
                                                      size_t offset,
                                                      Buffer& text) {
  std::vector<std::string_view> views(count);
  const Buffer table = BytesAt(offset, count * sizeof(uint64_t));
  if (table == nullptr) return views;
  const auto* length = reinterpret_cast<const uint64_t*>(table.get());
  text = BytesAt(offset + count * sizeof(uint64_t),
                 std::accumulate(length, length + count, size_t{0}));
  if (text == nullptr) return views;
  const auto* next = reinterpret_cast<const char*>(text.get());
  for (std::string_view& view : views) {
    view = std::string_view(next, *length++);
    next += view.size();
  }
  return views;
}

}  // namespace tenon
