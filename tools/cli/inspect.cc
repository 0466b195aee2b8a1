#include "tools/cli/inspect.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "frontend/api/engine.h"
#include "frontend/lower/lower.h"
#include "frontend/onnx/import.h"
#include "frontend/onnx/operator_census.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "ops/cpu/features.h"
#include "runtime/base/text.h"
#include "runtime/platform/cpu_count.h"
#include "runtime/thread_pool.h"
#include "tools/cli/console.h"
#include "tools/cli/dot.h"
#include "tools/cli/json.h"
#include "tools/cli/op_doc.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {
namespace {

// Weights may also lie in Constant nodes and in bodies.
int64_t CountParameters(const onnx::Graph& graph) {
  int64_t count = 0;
  for (const auto& each : graph.initializers) count += each.tensor.size();
  for (const onnx::Node& node : graph.nodes) {
    for (const auto& [name, value] : node.attributes) {
      const auto* tensor = std::get_if<Tensor>(&value);
      if (tensor != nullptr && IsFloat(tensor->type()) && tensor->rank() > 0)
        count += tensor->size();
    }
    for (const onnx::Graph* body : node.bodies())
      count += CountParameters(*body);
  }
  return count;
}

// What the file says, which can be shown even if the model cannot be loaded.
ModelReport ReportAsStated(const onnx::Model& model) {
  const onnx::Metadata& metadata = model.metadata;
  ModelReport report{.producer = metadata.producer_name,
                     .ir_version = model.ir_version,
                     .opsets = model.opsets};
  if (!metadata.producer_version.empty()) {
    report.producer += " " + metadata.producer_version;
  }
  std::set<std::string_view> initialized;
  for (const auto& each : model.graph.initializers)
    initialized.insert(each.name);
  report.parameters = CountParameters(model.graph);
  for (const onnx::ValueInfo& input : model.graph.inputs) {
    if (initialized.contains(input.name)) continue;
    report.inputs.push_back(ToValueInfo(input));
  }
  for (const onnx::ValueInfo& output : model.graph.outputs) {
    report.outputs.push_back(ToValueInfo(output));
  }
  for (const auto& use : onnx::CountOperators(model, LinkedOps())) {
    const std::string name = QualifiedName(use.domain, use.name);
    report.operators[name] += use.nodes;
    if (!use.problem.empty()) report.unsupported[name] = use.problem;
  }
  return report;
}

void AddGraph(const onnx::ImportedModel& model, ModelReport& report) {
  const Signature signature = SignatureOf(model);
  report.inputs = signature.inputs();
  report.overridable = signature.overridable();
  report.outputs = signature.outputs();
  report.graph = DescribeGraph(*model.graph);
}

void CountNodes(const GraphInfo& graph,
                std::map<std::string, int64_t>& counts) {
  for (const NodeInfo& node : graph.nodes) {
    ++counts[node.op];
    for (const GraphInfo& body : node.bodies) CountNodes(body, counts);
  }
}

void ListPlacements(const Blueprint& blueprint, const std::string& device,
                    int depth, std::vector<Placement>& placements) {
  for (const Blueprint::Step& step : blueprint.steps) {
    placements.push_back({step.is_transfer() ? "copy"
                          : step.on_device   ? device
                                             : "cpu",
                          step.label, depth});
    for (const Blueprint::Subprogram& body : step.bodies)
      ListPlacements(body.blueprint, device, depth + 1, placements);
  }
}

// Takes the model as far as a session would, short of packing its weights.
Status Load(onnx::Model model, const InspectArguments& arguments,
            ModelReport& report) {
  if (!arguments.optimized) {
    TENON_ASSIGN(const auto imported,
                 onnx::Import(model, LinkedOps(),
                              {.dims = arguments.session.dims,
                               .allow_newer_opsets =
                                   arguments.session.allow_newer_opsets,
                               .limits = arguments.session.limits}));
    AddGraph(imported, report);
  }
  ThreadPool pool(AvailableCpus());
  const SessionOptions& options = arguments.session;
  const ir::Target target{.table = LinkedOps(),
                          .backend = options.device,
                          .falls_back = options.cpu_fallback};
  TENON_ASSIGN(const auto prepared,
               PrepareModel(std::move(model), options, target, pool));
  PrintWarnings(prepared.warnings);
  if (arguments.optimized) {
    AddGraph(prepared, report);
    report.operators.clear();
    CountNodes(*report.graph, report.operators);
  }
  std::vector<std::string> warnings;
  TENON_ASSIGN(const Blueprint blueprint,
               lower::Lower(*prepared.graph, target, &warnings));
  PrintWarnings(warnings);
  if (target.backend != ir::kHostBackend)
    ListPlacements(blueprint, options.device, 0, report.placements);
  return Ok();
}

std::string Declaration(const ValueInfo& info) {
  return info.name.empty() ? "_" : StrCat(info.name, ": ", info);
}

std::string Declarations(const std::vector<ValueInfo>& infos) {
  std::vector<std::string> texts(infos.size());
  std::ranges::transform(infos, texts.begin(), Declaration);
  return StrJoin(texts, ", ");
}

void PrintValues(std::string_view title, const std::vector<ValueInfo>& infos) {
  if (infos.empty()) return;
  PrintLine("\n", title);
  for (const ValueInfo& info : infos) PrintLine("  ", Declaration(info));
}

// A constant is shown by its type and shape, which say more than its name.
void PrintNodes(const GraphInfo& graph, const std::string& indent,
                std::map<std::string, std::string>& shown_as) {
  for (const ValueInfo& constant : graph.constants) {
    shown_as[constant.name] = StrCat(constant);
  }
  for (const NodeInfo& node : graph.nodes) {
    std::vector<std::string> inputs = node.inputs;
    for (std::string& input : inputs) {
      if (shown_as.contains(input)) input = shown_as[input];
    }
    PrintLine(indent, Declarations(node.outputs), " = ", node.op, "(",
              StrJoin(inputs, ", "), ")", node.attributes.empty() ? "" : " ",
              node.attributes);
    for (const GraphInfo& body : node.bodies) {
      PrintLine(indent, "  body(", Declarations(body.inputs), ") -> ",
                Declarations(body.outputs));
      PrintNodes(body, indent + "    ", shown_as);
    }
  }
}

void PrintText(const ModelReport& report) {
  std::vector<std::string> opsets;
  for (const auto& [domain, version] : report.opsets) {
    opsets.push_back(StrCat(domain.empty() ? "ai.onnx" : domain, " ", version));
  }
  if (!report.producer.empty()) PrintLine("producer    ", report.producer);
  PrintLine("IR version  ", report.ir_version);
  PrintLine("opsets      ", StrJoin(opsets, ", "));
  PrintLine("parameters  ", report.parameters);
  PrintValues("Inputs", report.inputs);
  PrintValues("Inputs with defaults", report.overridable);
  PrintValues("Outputs", report.outputs);
  if (!report.operators.empty()) PrintLine("\nOperators");
  for (const auto& [name, nodes] : report.operators) {
    PrintLine(fmt::format("{:6}  ", nodes), name,
              report.unsupported.contains(name) ? "  (unsupported)" : "");
  }
  if (!report.graph || report.graph->nodes.empty()) return;
  PrintLine("\nNodes");
  std::map<std::string, std::string> shown_as = {{"", "_"}};
  PrintNodes(*report.graph, "  ", shown_as);
  if (!report.placements.empty()) PrintLine("\nPlacement");
  for (const auto& [place, step, depth] : report.placements)
    PrintLine(fmt::format("  {:{}}{:6}", "", 2 * depth, place), step);
}

}  // namespace

Status Inspect(const InspectArguments& arguments) {
  TENON_TRY(cpu::CheckIsaVariable());
  TENON_ASSIGN(onnx::Model model,
               onnx::ReadModel(arguments.model, {arguments.session.limits}));
  ModelReport report = ReportAsStated(model);
  report.status = Load(std::move(model), arguments, report);
  if (report.graph && !arguments.dot.empty()) {
    TENON_TRY(WriteFile(arguments.dot, {ToDot(*report.graph)}));
  }
  arguments.json ? PrintJson(report) : PrintText(report);
  return report.status;
}

}  // namespace tenon::cli
