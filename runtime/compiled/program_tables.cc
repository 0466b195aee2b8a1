#include "runtime/compiled/program_tables.h"

#include <cstring>
#include <utility>

namespace tenon::printed {
namespace {

ValueInfo Describe(std::string_view name, ValueType type,
                   std::optional<Extents> shape) {
  ValueInfo info{std::string(name), type};
  if (!shape) return info;
  DimInfo* dim = info.shape.emplace(shape->size()).data();
  for (const auto& [size, dim_name] : *shape) {
    if (size >= 0) dim->size = size;
    dim++->name += dim_name;
  }
  return info;
}

}  // namespace

Operation::Operation(const KernelDef& kernel, const void* op, Deleter destroy)
    : kernel(&kernel), op(op, destroy) {}

Operation::Operation(KernelFactory factory, const void* op, Deleter destroy)
    : factory(factory), op(op, destroy) {}

Operation Transfer(WeightReader& /*weights*/) {
  return {kTransfer, nullptr, [](const void* /*op*/) {}};
}

Shape ProgramTables::ShapeOf(const SlotRow& slot) const {
  const int64_t* const rank = shapes + slot.shape;
  return Shape(std::span(rank + 1, static_cast<size_t>(*rank)));
}

std::vector<Operation> ProgramTables::MakeOperations(
    WeightReader& weights) const {
  std::vector<Operation> made;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): it is smaller.
  for (const auto make : operations) made.push_back(make(weights));
  return made;
}

std::span<const SlotId> StepReader::TakeSlots() {
  const int32_t* const first = next_;
  while (*next_ >= kNoSlot) ++next_;
  return {first, next_++};
}

std::string_view StepReader::TakeLabel() {
  const char* const end = std::strchr(labels_, '\n');
  return {std::exchange(labels_, end + 1), end};
}

void DeclareInput(Signature& signature, std::string_view name, ValueType type,
                  std::optional<Extents> shape) {
  signature.AddInput(Describe(name, type, shape));
}

void DeclareOutput(Signature& signature, std::string_view name, ValueType type,
                   std::optional<Extents> shape) {
  signature.AddOutput(Describe(name, type, shape));
}

std::vector<int64_t> Ints(std::initializer_list<int64_t> numbers) {
  return numbers;
}

std::vector<std::string> Strings(
    std::initializer_list<std::string_view> views) {
  return {views.begin(), views.end()};
}

}  // namespace tenon::printed
