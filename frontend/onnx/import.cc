#include "frontend/onnx/import.h"

#include <algorithm>
#include <set>
#include <utility>

#include "frontend/ir/computed_reshape.h"
#include "frontend/ir/inference.h"
#include "frontend/onnx/model_size.h"
#include "frontend/onnx/newer_versions.h"
#include "frontend/onnx/operator_census.h"
#include "frontend/onnx/scope.h"

namespace tenon::onnx {
namespace {

constexpr int64_t kFirstIrVersionWithDefaults = 4;

std::optional<std::vector<Dimension>> Describe(
    const std::optional<Dims>& dims) {
  if (!dims) return std::nullopt;
  std::vector<Dimension> described;
  for (const Dim dim : *dims) {
    if (dim.is_number()) {
      described.emplace_back(dim.number());
    } else if (const std::string text = StrCat(dim);
               text.find('?') == std::string::npos) {
      described.emplace_back(text);
    } else {
      described.emplace_back();
    }
  }
  return described;
}

bool Fits(const Tensor& tensor, const ValueInfo& declared) {
  if (declared.type != ValueType{tensor.type()}) return false;
  return !declared.shape ||
         std::ranges::equal(*declared.shape, tensor.shape(),
                            [](const Dimension& dimension, int64_t extent) {
                              const auto* size =
                                  std::get_if<int64_t>(&dimension);
                              return size == nullptr || *size == extent;
                            });
}

class Importer {
 public:
  Importer(const Model& model, const OpTable& table,
           const ImportOptions& options)
      : model_(model),
        options_(options),
        result_{std::make_unique<ir::Graph>(std::make_shared<ir::SymbolTable>(),
                                            options.limits)},
        graph_(*result_.graph),
        shared_{model, table, options.limits},
        scope_(shared_, graph_) {}

  Result<ImportedModel> Import() && {
    TENON_TRY(AddInputsAndInitializers());
    TENON_TRY(CheckDimOptions());
    TENON_TRY(scope_.AddNodes(model_.graph.nodes));
    if (options_.trust_dim_names)
      TENON_TRY(ir::InferAsIfNotEmpty(*result_.graph));
    for (const ValueInfo& output : model_.graph.outputs) {
      TENON_TRY(AddOutput(output).At("output \"", output.name, "\""));
    }
    for (const std::string& name : options_.extra_outputs) {
      if (std::ranges::count(result_.outputs, name, &ValueInfo::name) == 0) {
        if (!scope_.Lookup(name).ok()) {
          return Invalid(
              "requested output: nothing defines \"", name,
              "\" in the main graph; values inside a body cannot be read");
        }
        TENON_TRY(AddOutput({name}));
      }
    }
    return std::move(result_);
  }

 private:
  Status AddInputsAndInitializers() {
    std::map<std::string, Tensor> constants;
    for (const auto& [name, tensor] : model_.graph.initializers) {
      if (!constants.emplace(name, tensor).second) {
        return Invalid("initializer \"", name, "\" is defined twice");
      }
    }
    for (const ValueInfo& declared : model_.graph.inputs) {
      ImportedModel::Input input{declared};
      if (const auto found = constants.find(declared.name);
          found != constants.end()) {
        if (model_.ir_version < kFirstIrVersionWithDefaults) continue;
        input.default_value = constants.extract(found).mapped();
      }
      TENON_TRY(AddInput(std::move(input)).At("input \"", declared.name, "\""));
    }
    for (const auto& [name, tensor] : constants) {
      TENON_TRY(scope_.Define(name, graph_.AddValue(Fact::Of(tensor))));
    }
    return Ok();
  }

  Status AddInput(ImportedModel::Input input) {
    ValueInfo& declared = input.declared;
    if (input.default_value && !declared.type.known()) {
      declared.type = {input.default_value->type()};
    }
    if (!declared.type.known()) return Invalid("it has no type");
    FixDims(declared);
    if (input.default_value && !Fits(*input.default_value, declared)) {
      return Invalid("its initializer, ", *input.default_value,
                     ", does not have the type and shape that it declares");
    }
    // A run checks the shape of a tensor, but not those inside a container.
    Fact fact{declared.type};
    if (declared.shape && declared.type.is_tensor()) {
      fact.shape.emplace();
      for (const Dimension& each : *declared.shape) {
        fact.shape->push_back(ToDim(each));
      }
      TENON_TRY(ir::CheckSize(fact));
    }
    TENON_TRY(scope_.Define(declared.name, graph_.AddInput(fact, "")));
    result_.inputs.push_back(std::move(input));
    return Ok();
  }

  void FixDims(ValueInfo& info) {
    if (!info.shape) return;
    for (Dimension& dimension : *info.shape) {
      const auto* name = std::get_if<std::string>(&dimension);
      if (name == nullptr) continue;
      dim_names_.insert(*name);
      if (const auto fixed = options_.dims.find(*name);
          fixed != options_.dims.end()) {
        dimension = fixed->second;
      }
    }
  }

  Dim ToDim(const Dimension& dimension) {
    if (const auto* size = std::get_if<int64_t>(&dimension)) return *size;
    const auto* name = std::get_if<std::string>(&dimension);
    if (name == nullptr) return Dim::Unknown();
    const Dim symbol = graph_.symbols()->NewSymbol(*name);
    if (!options_.trust_dim_names) return symbol;
    return symbols_.emplace(*name, symbol).first->second;
  }

  Status CheckDimOptions() const {
    for (const auto& [name, size] : options_.dims) {
      if (dim_names_.contains(name)) continue;
      return Invalid("no input has a dimension named \"", name, "\"",
                     dim_names_.empty() ? "" : "; the names are ",
                     StrJoin(dim_names_, ", "));
    }
    return Ok();
  }

  Status AddOutput(ValueInfo info) {
    TENON_ASSIGN(const ValueId value, scope_.Lookup(info.name));
    graph_.AddOutput(value);
    const Fact& fact = graph_.fact(value);
    ValueType type = fact.type;
    type.optional |= info.type.optional;
    if (info.type.known() && info.type != type) {
      result_.warnings.push_back(EscapedCat("output \"", info.name,
                                            "\" is declared as ", info.type,
                                            ", but is ", type));
    }
    info.type = type;
    FixDims(info);
    if (!info.shape) info.shape = Describe(fact.shape);
    result_.outputs.push_back(std::move(info));
    return Ok();
  }

  const Model& model_;
  const ImportOptions& options_;
  ImportedModel result_;
  ir::Graph& graph_;
  Scope::Shared shared_;
  Scope scope_;
  std::set<std::string> dim_names_;
  std::map<std::string, Dim> symbols_;
};

}  // namespace

Result<ImportedModel> Import(const Model& model, const OpTable& table,
                             const ImportOptions& options) {
  const std::vector<OperatorUse> uses = CountOperators(model, table);
  // This comes first, since it is also why an operator may be unknown.
  if (!options.allow_newer_opsets) TENON_TRY(RefuseNewerOpsets(uses, table));
  TENON_TRY(CheckSupported(uses));
  TENON_TRY(CheckModelSize(model, options.limits));
  TENON_ASSIGN(ImportedModel imported,
               Importer(model, table, options).Import());
  if (auto warning = WarningOfNewerVersions(model, uses, table))
    imported.warnings.push_back(*std::move(warning));
  return imported;
}

}  // namespace tenon::onnx
