#include "frontend/onnx/reader.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/onnx/message_file.h"
#include "frontend/onnx/tensor_reader.h"
#include "frontend/onnx/type_reader.h"
#include "frontend/onnx/wire.h"

namespace tenon::onnx {
namespace {

using AttributeValue = decltype(Attribute::value);

// Before this IR version a model named no opsets, and used the first.
constexpr int64_t kFirstIrWithOpsets = 3;

std::string String(upb_StringView field) { return std::string(Text(field)); }

std::vector<std::string> Strings(std::span<const upb_StringView> fields) {
  std::vector<std::string> strings(fields.size());
  std::ranges::transform(fields, strings.begin(), String);
  return strings;
}

template <typename Number>
std::vector<Number> Numbers(std::span<const Number> numbers) {
  return {numbers.begin(), numbers.end()};
}

std::string Domain(upb_StringView field) {
  return Text(field) == "ai.onnx" ? "" : String(field);
}

// Of two versions of one domain, the standard says that the higher holds.
Opsets ReadOpsets(std::span<const onnx_OperatorSetIdProto* const> protos) {
  Opsets opsets;
  for (const auto* proto : protos) {
    int64_t& version = opsets[Domain(onnx_OperatorSetIdProto_domain(proto))];
    version = std::max(version, onnx_OperatorSetIdProto_version(proto));
  }
  return opsets;
}

Metadata ReadMetadata(const onnx_ModelProto* model) {
  const onnx_GraphProto* graph = onnx_ModelProto_graph(model);
  Metadata metadata{
      .producer_name = String(onnx_ModelProto_producer_name(model)),
      .producer_version = String(onnx_ModelProto_producer_version(model)),
      .domain = String(onnx_ModelProto_domain(model)),
      .description = String(onnx_ModelProto_doc_string(model)),
      .graph_name = String(onnx_GraphProto_name(graph)),
      .graph_description = String(onnx_GraphProto_doc_string(graph)),
      .model_version = onnx_ModelProto_model_version(model),
  };
  for (const auto* entry : Repeated(onnx_ModelProto_metadata_props, model)) {
    metadata.properties[String(onnx_StringStringEntryProto_key(entry))] =
        String(onnx_StringStringEntryProto_value(entry));
  }
  return metadata;
}

// In IR version 1 an attribute had no type, only a value.
int32_t TypeOf(const onnx_AttributeProto* proto) {
  if (const int32_t stated = onnx_AttributeProto_type(proto)) return stated;
  if (onnx_AttributeProto_has_f(proto)) return onnx_AttributeProto_FLOAT;
  if (onnx_AttributeProto_has_i(proto)) return onnx_AttributeProto_INT;
  if (onnx_AttributeProto_has_s(proto)) return onnx_AttributeProto_STRING;
  if (onnx_AttributeProto_has_t(proto)) return onnx_AttributeProto_TENSOR;
  if (onnx_AttributeProto_has_g(proto)) return onnx_AttributeProto_GRAPH;
  if (!Repeated(onnx_AttributeProto_floats, proto).empty()) {
    return onnx_AttributeProto_FLOATS;
  }
  if (!Repeated(onnx_AttributeProto_strings, proto).empty()) {
    return onnx_AttributeProto_STRINGS;
  }
  return onnx_AttributeProto_INTS;
}

upb_StringView NameOf(const onnx_TensorProto* tensor) {
  return onnx_TensorProto_name(tensor);
}

upb_StringView NameOf(const onnx_SparseTensorProto* tensor) {
  const onnx_TensorProto* values = onnx_SparseTensorProto_values(tensor);
  return values != nullptr ? NameOf(values) : upb_StringView{};
}

// One overload of Read for each kind of message. They recurse through
// subgraphs, no deeper than the decoder allowed.
class ModelReader {
 public:
  explicit ModelReader(ReadState& state) : state_(state) {}

  Status Read(const onnx_ModelProto* proto, Model& model) const {
    model.ir_version = onnx_ModelProto_ir_version(proto);
    model.opsets = ReadOpsets(Repeated(onnx_ModelProto_opset_import, proto));
    if (model.opsets.empty()) {
      if (model.ir_version >= kFirstIrWithOpsets) {
        return Invalid("the model imports no opset; it may be truncated");
      }
      model.opsets[""] = 1;
    }
    model.metadata = ReadMetadata(proto);
    TENON_TRY(Read(onnx_ModelProto_graph(proto), model.graph));
    TENON_TRY(
        Append(Repeated(onnx_ModelProto_functions, proto), model.functions));
    std::ranges::stable_sort(model.functions, {}, &Function::key);
    return Ok();
  }

 private:
  template <typename Proto, typename Item>
  Status Append(std::span<const Proto* const> protos,
                std::vector<Item>& items) const {
    items.reserve(items.size() + protos.size());
    for (const Proto* proto : protos) {
      TENON_TRY(Read(proto, items.emplace_back()));
    }
    return Ok();
  }

  Status Read(const onnx_GraphProto* proto, Graph& graph) const {
    graph.name = String(onnx_GraphProto_name(proto));
    TENON_TRY(Append(Repeated(onnx_GraphProto_input, proto), graph.inputs));
    TENON_TRY(Append(Repeated(onnx_GraphProto_output, proto), graph.outputs));
    TENON_TRY(Append(Repeated(onnx_GraphProto_initializer, proto),
                     graph.initializers));
    TENON_TRY(Append(Repeated(onnx_GraphProto_sparse_initializer, proto),
                     graph.initializers));
    return Append(Repeated(onnx_GraphProto_node, proto), graph.nodes);
  }

  Status Read(const onnx_FunctionProto* proto, Function& function) const {
    function = {
        .domain = Domain(onnx_FunctionProto_domain(proto)),
        .name = String(onnx_FunctionProto_name(proto)),
        .overload = String(onnx_FunctionProto_overload(proto)),
        .inputs = Strings(Repeated(onnx_FunctionProto_input, proto)),
        .outputs = Strings(Repeated(onnx_FunctionProto_output, proto)),
        .opsets = ReadOpsets(Repeated(onnx_FunctionProto_opset_import, proto)),
    };
    Status status = Append(Repeated(onnx_FunctionProto_attribute_proto, proto),
                           function.defaults);
    if (status.ok()) {
      status = Append(Repeated(onnx_FunctionProto_node, proto), function.nodes);
    }
    return status.At("function \"", function.name, "\"");
  }

  Status Read(const onnx_ValueInfoProto* proto, ValueInfo& info) const {
    const std::string_view name = Text(onnx_ValueInfoProto_name(proto));
    Result<ValueInfo> typed = ReadType(onnx_ValueInfoProto_type(proto));
    TENON_TRY(typed.status().At("value \"", name, "\""));
    info = *std::move(typed);
    info.name = name;
    return Ok();
  }

  template <typename DenseOrSparse>
  Status Read(const DenseOrSparse* proto, Initializer& initializer) const {
    const std::string name = String(NameOf(proto));
    const Result<Tensor> tensor = ReadTensor(proto, state_);
    TENON_TRY(tensor.status().At("initializer \"", name, "\""));
    initializer = {name, *tensor};
    return Ok();
  }

  Status Read(const onnx_NodeProto* proto, Node& node) const {
    node = {
        .name = String(onnx_NodeProto_name(proto)),
        .domain = Domain(onnx_NodeProto_domain(proto)),
        .op_type = String(onnx_NodeProto_op_type(proto)),
        .overload = String(onnx_NodeProto_overload(proto)),
        .inputs = Strings(Repeated(onnx_NodeProto_input, proto)),
        .outputs = Strings(Repeated(onnx_NodeProto_output, proto)),
    };
    return Append(Repeated(onnx_NodeProto_attribute, proto), node.attributes)
        .At("node \"", node.name, "\" (", node.op_type, ")");
  }

  Status Read(const onnx_AttributeProto* proto, Attribute& attribute) const {
    attribute.name = String(onnx_AttributeProto_name(proto));
    Result<AttributeValue> value = ValueOf(proto);
    TENON_TRY(value.status().At("attribute \"", attribute.name, "\""));
    attribute.value = *std::move(value);
    return Ok();
  }

  Result<AttributeValue> ValueOf(const onnx_AttributeProto* proto) const {
    const upb_StringView reference = onnx_AttributeProto_ref_attr_name(proto);
    if (reference.size != 0) return AttributeReference{String(reference)};
    switch (TypeOf(proto)) {
      case onnx_AttributeProto_INT:
        return onnx_AttributeProto_i(proto);
      case onnx_AttributeProto_FLOAT:
        return onnx_AttributeProto_f(proto);
      case onnx_AttributeProto_STRING:
        return String(onnx_AttributeProto_s(proto));
      case onnx_AttributeProto_INTS:
        return Numbers(Repeated(onnx_AttributeProto_ints, proto));
      case onnx_AttributeProto_FLOATS:
        return Numbers(Repeated(onnx_AttributeProto_floats, proto));
      case onnx_AttributeProto_STRINGS:
        return Strings(Repeated(onnx_AttributeProto_strings, proto));
      case onnx_AttributeProto_TENSOR:
        return TensorValue(onnx_AttributeProto_t(proto));
      case onnx_AttributeProto_SPARSE_TENSOR:
        return TensorValue(onnx_AttributeProto_sparse_tensor(proto));
      case onnx_AttributeProto_GRAPH:
        return GraphValue(onnx_AttributeProto_g(proto));
      case onnx_AttributeProto_TYPE_PROTO: {
        TENON_ASSIGN(const auto info, ReadType(onnx_AttributeProto_tp(proto)));
        return info.type;
      }
      default:
        return Unsupported(
            "lists of tensors, graphs or types are not supported");
    }
  }

  template <typename DenseOrSparse>
  Result<AttributeValue> TensorValue(const DenseOrSparse* proto) const {
    if (proto == nullptr) return Invalid("its tensor is missing");
    TENON_ASSIGN(Tensor tensor, ReadTensor(proto, state_));
    return tensor;
  }

  Result<AttributeValue> GraphValue(const onnx_GraphProto* proto) const {
    if (proto == nullptr) return Invalid("its graph is missing");
    auto graph = std::make_shared<Graph>();
    TENON_TRY(Read(proto, *graph));
    return std::shared_ptr<const Graph>(std::move(graph));
  }

  ReadState& state_;
};

Result<Model> Parse(std::span<const std::byte> bytes, std::string_view source,
                    ReadState state, const ReadOptions& options) {
  TENON_TRY(CheckLimits(state.limits));
  state.versions.on_new_path = options.before_reading;
  state.stored_bytes = std::ssize(bytes);
  if (bytes.empty()) return Invalid(source, " is empty");
  Decoder decoder(state.limits.nesting);
  TENON_ASSIGN(const auto* proto,
               decoder.Decode<onnx_ModelProto>(onnx__ModelProto_msg_init, bytes,
                                               source, "model"));
  // Protobuf has no magic number, so other files can decode without an error.
  if (!onnx_ModelProto_has_graph(proto)) {
    return Invalid(source,
                   " is truncated or not an ONNX model: it has no graph");
  }
  if (onnx_ModelProto_ir_version(proto) <= 0) {
    return Invalid(source, " is not an ONNX model: it has no IR version");
  }
  if (state.file != nullptr) state.file->ReleaseNumbers();
  Model model;
  TENON_TRY(ModelReader(state).Read(proto, model).At(source));
  // Files that were read one after another must have existed side by side.
  if (state.file != nullptr && !state.data_files.empty())
    TENON_TRY(state.versions.Note(state.path, state.file->version()));
  TENON_TRY(state.versions.CheckUnchanged());
  if (auto* const files = options.files) {
    *files = state.versions.by_path();
    if (state.file != nullptr)
      files->emplace(state.path, state.file->version());
  }
  return model;
}

}  // namespace

Result<Model> ReadModel(const std::string& path, const ReadOptions& options) {
  if (options.before_reading != nullptr) options.before_reading(path);
  TENON_ASSIGN(const MessageFile file,
               MessageFile::Open(path, onnx__ModelProto_msg_init));
  return Parse(
      file.bytes(), path,
      {path, &file, options.data_folder, options.limits, options.allocator},
      options);
}

Result<Model> ParseModel(std::span<const std::byte> bytes,
                         const ReadOptions& options) {
  return Parse(bytes, "the model's data",
               {.data_folder = options.data_folder,
                .limits = options.limits,
                .allocator = options.allocator},
               options);
}

}  // namespace tenon::onnx
