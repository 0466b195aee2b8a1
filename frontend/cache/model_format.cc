#include "frontend/cache/model_format.h"

#include <algorithm>
#include <cassert>

#include "frontend/cache/archive.h"

namespace tenon::cache {

void Transfer(Archive& archive, ValueType& type) {
  auto& [element, map_key, sequence, optional] = type;
  archive(element, map_key, sequence, optional);
}

namespace {

// Their elements are addresses, so they cannot be mapped.
void TransferStrings(Archive& archive, Tensor& tensor) {
  std::vector<std::string> strings;
  if (!archive.is_reading()) {
    const auto views = tensor.values<std::string_view>();
    strings = {views.begin(), views.end()};
  }
  archive(strings);
  if (!archive.is_reading()) return;
  if (std::ssize(strings) != tensor.size()) return archive.Fail();
  const std::vector<std::string_view> views(strings.begin(), strings.end());
  const Result<Tensor> copy =
      Tensor::Borrow(tensor.type(), tensor.shape(), views.data()).Clone();
  if (!copy.ok()) return archive.Fail();
  tensor = *copy;
}

// An operator of the table, which `is_wanted` picks when writing. Null after a
// failure.
const OpEntry* TransferEntry(Archive& archive,
                             FunctionRef<bool(const OpEntry&)> is_wanted) {
  const auto entries = archive.references().table().entries();
  size_t position = 0;
  if (!archive.is_reading())
    position = std::ranges::find_if(entries, is_wanted) - entries.begin();
  archive(position);
  if (position >= entries.size()) archive.Fail();
  return archive.has_failed() ? nullptr : &entries[position];
}

}  // namespace

void Transfer(Archive& archive, Tensor& tensor) {
  ElementType type = tensor.type();
  Shape shape = tensor.shape();
  archive(type, shape);
  if (archive.is_reading()) tensor = Tensor::Borrow(type, shape, nullptr);
  if (type == ElementType::kUndefined) return;
  if (type == ElementType::kString) return TransferStrings(archive, tensor);
  References& references = archive.references();
  size_t number = 0;
  if (!archive.is_reading())
    number = references.Add({{tensor.raw(), tensor.bytes()}, tensor.owner()});
  archive(number);
  if (!archive.is_reading()) return;
  if (number >= references.constants().size()) return archive.Fail();
  const auto& [bytes, owner] = references.constants()[number];
  if (bytes.size() != tensor.bytes()) return archive.Fail();
  tensor.Bind(bytes.data(), owner);
}

void Transfer(Archive& archive, Body& body) { archive(body.index); }

void Transfer(Archive& archive, const ActivationDef*& activation) {
  const OpEntry* const entry = TransferEntry(archive, [&](const OpEntry& each) {
    return each.activation == activation;
  });
  if (entry != nullptr) activation = entry->activation;
}

void Transfer(Archive& archive, Attributes::Entry& attribute) {
  auto& [name, value] = attribute;
  archive(name, value);
}

namespace {

// `fields` is the instance of the operator's class, or null when reading.
// Nothing after a failure.
std::optional<Op> TransferOp(Archive& archive, const OpDef* def,
                             const void* fields) {
  if (def == nullptr) return std::nullopt;
  std::vector<Attributes::Entry> entries;
  if (!archive.is_reading()) entries = def->to_attributes(fields).entries();
  archive(entries);
  if (archive.has_failed()) return std::nullopt;
  Attributes attributes;
  for (auto& [name, value] : entries) attributes.Set(name, std::move(value));
  return Op(*def, attributes);
}

// `op` is null when reading.
std::optional<Op> TransferOp(Archive& archive, const Op* op) {
  const OpEntry* const entry = TransferEntry(
      archive, [&](const OpEntry& each) { return each.def == &op->def(); });
  return TransferOp(archive, entry != nullptr ? entry->def : nullptr,
                    op != nullptr ? op->fields().get() : nullptr);
}

// Returns the kernel's operator, or null.
const OpDef* TransferKernel(Archive& archive, const KernelDef*& kernel) {
  const OpEntry* const entry = TransferEntry(archive, [&](const OpEntry& each) {
    return each.def->behavior == kernel->behavior;
  });
  if (entry == nullptr) return nullptr;
  const KernelSet* const set =
      archive.references().table().Kernels(*entry->def, ir::kHostBackend);
  const auto kernels =
      set != nullptr ? set->kernels : std::span<const TypedKernel>();
  size_t position = std::ranges::find(kernels, kernel, &TypedKernel::kernel) -
                    kernels.begin();
  archive(position);
  if (position >= kernels.size()) {
    archive.Fail();
    return nullptr;
  }
  kernel = kernels[position].kernel;
  return entry->def;
}

}  // namespace

void Transfer(Archive& archive, Blueprint& blueprint);

void Transfer(Archive& archive, Blueprint::Slot& slot) {
  auto& [type, on_device, constant] = slot;
  archive(type, on_device, constant);
}

void Transfer(Archive& archive, Blueprint::Subprogram& body) {
  auto& [blueprint, captures, blank_output] = body;
  archive(blueprint, captures);
}

void Transfer(Archive& archive, Blueprint::Step& step) {
  auto& [label, kernel, op, inputs, outputs, on_device, bodies] = step;
  const std::optional<Op> read =
      TransferOp(archive, TransferKernel(archive, kernel), op.get());
  if (archive.is_reading() && read) op = read->fields();
  archive(label, inputs, outputs, on_device, bodies);
}

void Transfer(Archive& archive, Blueprint& blueprint) {
  auto& [slots, steps, inputs, outputs, make_device_runner] = blueprint;
  assert(make_device_runner == nullptr);
  archive(slots, steps, inputs, outputs);
}

void Transfer(Archive& archive, onnx::ValueInfo& info) {
  auto& [name, type, shape] = info;
  archive(name, type, shape);
}

void Transfer(Archive& archive, onnx::ImportedModel::Input& input) {
  auto& [declared, default_value] = input;
  archive(declared, default_value);
}

void Transfer(Archive& archive, ModelMetadata& metadata) {
  auto& [producer_name, domain, description, graph_name, graph_description,
         version, properties] = metadata;
  archive(producer_name, domain, description, graph_name, graph_description,
          version, properties);
}

// A written graph has no formulas.
void Transfer(Archive& archive, Dim& dim) {
  std::optional<int64_t> number;
  if (!archive.is_reading() && dim.is_number()) number = dim.number();
  archive(number);
  dim = number ? Dim(*number) : Dim::Unknown();
}

void Transfer(Archive& archive, Fact& fact) {
  auto& [type, shape, constant, elements] = fact;
  archive(type, shape, constant, elements);
}

}  // namespace tenon::cache

namespace tenon::ir {

struct WrittenGraphFormat {
  static void Transfer(cache::Archive& archive, WrittenGraph& graph) {
    auto& [limits, value_count, given, nodes, inputs, captures, outputs] =
        graph;
    archive.Bytes(&limits, sizeof limits);
    archive(value_count, given, inputs, captures, outputs);
    auto node = nodes.begin();
    for (size_t left = archive.Length(nodes.size()); left > 0; --left) {
      const std::optional<Op> op = cache::TransferOp(
          archive, archive.is_reading() ? nullptr : &node->node.op);
      if (!op) return;
      if (archive.is_reading()) node = nodes.insert(nodes.end(), {{.op = *op}});
      auto& [name, op_type, opset] = node->node.origin;
      archive(name, op_type, opset, node->node.inputs, node->node.outputs,
              node->bodies, node->captures);
      ++node;
    }
  }
};

void Transfer(cache::Archive& archive, WrittenGraph& graph) {
  WrittenGraphFormat::Transfer(archive, graph);
}

}  // namespace tenon::ir

namespace tenon::cache {

void Transfer(Archive& archive, LoweredModel& model) {
  auto& [blueprint, inputs, outputs, metadata, warnings, as_written] = model;
  archive(blueprint, inputs, outputs, metadata, warnings, as_written);
}

// Empty constants are all alike, since an entry has no address for each.
References::Key References::KeyOf(std::span<const std::byte> bytes) {
  return {bytes.empty() ? nullptr : bytes.data(), bytes.size()};
}

size_t References::Add(Elements elements) {
  const auto [place, is_new] =
      numbers_.try_emplace(KeyOf(elements.bytes), constants_.size());
  if (is_new) constants_.push_back(std::move(elements));
  return place->second;
}

std::optional<std::string> References::PackedName(
    Operands<const Fact> sources, const PackFormat& format) const {
  std::string name = StrCat(format.name, std::span(format.parameters));
  for (const Fact* source : sources) {
    name += ';';
    if (source == nullptr) continue;
    const Tensor& constant = *source->constant;
    const auto found = numbers_.find(KeyOf({constant.raw(), constant.bytes()}));
    if (found == numbers_.end()) return std::nullopt;
    name += StrCat(found->second, constant);
  }
  return name;
}

Result<std::string> EncodeModel(LoweredModel& model, References& references) {
  // It only improves error messages. A build of few operators may lack those
  // that an upgrade emitted and an expansion replaced.
  Archive trial = Archive::ToWrite(&references);
  trial(model.as_written);
  if (trial.has_failed()) model.as_written.reset();

  Archive archive = Archive::ToWrite(&references);
  archive(model);
  if (archive.has_failed())
    return Internal("a step's kernel is not in the table of operators");
  return archive.TakeWritten();
}

Result<LoweredModel> DecodeModel(std::string_view bytes,
                                 References& references) {
  return Decode<LoweredModel>(bytes, &references);
}

}  // namespace tenon::cache
