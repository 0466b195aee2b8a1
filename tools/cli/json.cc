#include "tools/cli/json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <type_traits>
#include <variant>

#include "runtime/base/text.h"
#include "tools/cli/console.h"
#include "tools/cli/elements.h"
#include "tools/cli/summary.h"

namespace tenon::cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemberDoc, name, type, qualities, doc)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VersionDoc, since, deprecated, inputs,
                                   outputs, attributes, types, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpDoc, name, domain, summary, kernels,
                                   versions)

namespace {

using Json = nlohmann::ordered_json;

// Names and strings in a model need not be UTF-8, nor fit for a terminal.
std::string Dump(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace) +
         "\n";
}

void Show(const Json& json) { PrintVerbatim(Dump(json)); }

// JSON has no numbers for "nan", "inf" and "-inf", so they are strings.
Json ToJson(const Element& element) {
  return std::visit(
      [&]<typename T>(const T& value) -> Json {
        if constexpr (std::is_floating_point_v<T>) {
          if (!std::isfinite(value)) return ToText(element);
        }
        return value;
      },
      element);
}

Json ToJson(const Shape& shape) {
  return std::vector<int64_t>(shape.begin(), shape.end());
}

Json TypeAndShape(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kNone:
      return {{"type", "none"}};
    case Value::Kind::kSequence:
      return {{"type", "sequence"}};
    case Value::Kind::kMap:
      return {{"type", "map"}};
    case Value::Kind::kTensor:
      return {{"type", Name(value.tensor().type())},
              {"shape", ToJson(value.tensor().shape())}};
  }
}

template <typename Items, typename Convert>
Json Array(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json Named(std::string_view name, const Json& fields) {
  Json json = {{"name", name}};
  json.update(fields);
  return json;
}

void AddSummary(const Tensor& tensor, int64_t top, Json& json) {
  const Summary summary = Summarize(tensor, top);
  const auto at = [&](int64_t offset) {
    return ToJson(ElementAt(tensor, offset));
  };
  json["first"] = Json::array();
  for (int64_t offset = 0; offset < summary.leading; ++offset)
    json["first"].push_back(at(offset));
  if (const auto& statistics = summary.statistics) {
    json["min"] = at(statistics->min);
    json["max"] = at(statistics->max);
    json["mean"] = ToJson(Element(statistics->mean));
  }
  if (summary.nans > 0) json["nans"] = summary.nans;
  for (const int64_t offset : summary.top) {
    json["top"].push_back({{"index", ToJson(IndexAt(tensor.shape(), offset))},
                           {"value", at(offset)}});
  }
}

Json SummaryJson(const Value& value, int64_t top) {
  Json json = TypeAndShape(value);
  const auto of_item = [&](const Value& item) {
    return SummaryJson(item, top);
  };
  if (value.kind() == Value::Kind::kMap) {
    json["keys"] = of_item(value.items()[0]);
    json["values"] = of_item(value.items()[1]);
  } else if (value.kind() == Value::Kind::kSequence) {
    json["items"] = Array(value.items(), of_item);
  } else if (value.is_tensor()) {
    AddSummary(value.tensor(), top, json);
  }
  return json;
}

Json DimJson(const DimInfo& dim) {
  if (dim.size) return *dim.size;
  return dim.name.empty() ? Json() : Json(dim.name);
}

Json InfoJson(const ValueInfo& info) {
  return {{"name", info.name},
          {"type", StrCat(info.type)},
          {"shape", info.shape ? Array(*info.shape, DimJson) : Json()}};
}

Json InputsJson(const Inputs& inputs) {
  return Array(inputs.values, [&](const NamedValue& input) {
    Json json = Named(input.name, TypeAndShape(input.value));
    if (inputs.IsMadeUp(input.name)) json["made_up"] = true;
    return json;
  });
}

Json FindingJson(const std::optional<Finding>& finding) {
  if (!finding) return {};
  return {{"node", finding->node},
          {"op", finding->op},
          {"value", finding->value},
          {"what", finding->what}};
}

Json GraphJson(const GraphInfo& graph);

Json NodeJson(const NodeInfo& node) {
  Json json = {{"name", node.name},
               {"op", node.op},
               {"inputs", node.inputs},
               {"outputs", Array(node.outputs, InfoJson)}};
  if (!node.attributes.empty()) json["attributes"] = node.attributes;
  if (!node.bodies.empty()) json["bodies"] = Array(node.bodies, GraphJson);
  return json;
}

Json GraphJson(const GraphInfo& graph) {
  return {{"inputs", Array(graph.inputs, InfoJson)},
          {"outputs", Array(graph.outputs, InfoJson)},
          {"constants", Array(graph.constants, InfoJson)},
          {"nodes", Array(graph.nodes, NodeJson)}};
}

}  // namespace

OpDoc ParseOpDoc(std::string_view json) { return Json::parse(json); }

void PrintJson(const OpDoc& doc) { Show(doc); }

void PrintJson(const std::vector<OpDoc>& docs) { Show({{"operators", docs}}); }

void PrintJson(const std::vector<OutputReport>& outputs) {
  Show({{"outputs", Array(outputs, [](const OutputReport& output) {
           Json json =
               Named(output.name, SummaryJson(*output.value, output.top));
           if (!output.files.empty()) json["files"] = output.files;
           return json;
         })}});
}

void PrintJson(const std::vector<CaseReport>& cases) {
  const auto passed =
      std::ranges::count_if(cases, &Status::ok, &CaseReport::status);
  const Json list = Array(cases, [](const CaseReport& report) {
    Json json = {{"name", report.name}, {"passed", report.status.ok()}};
    if (!report.status.ok()) json["why"] = report.status.message();
    return json;
  });
  Show({{"cases", list},
        {"passed", passed},
        {"failed", std::ssize(cases) - passed}});
}

void PrintJson(const BenchReport& report) {
  Show({{"inputs", InputsJson(report.inputs)},
        {"threads", report.threads},
        {"load_ms", report.load_ms},
        {"first_run_ms", report.first_run_ms},
        {"runs", report.runs},
        {"median_ms", report.median_ms},
        {"p90_ms", report.p90_ms},
        {"peak_memory_bytes", report.peak_memory_bytes}});
}

void PrintJson(const ModelReport& report) {
  Json json = {
      {"producer", report.producer},
      {"ir_version", report.ir_version},
      {"opsets", report.opsets},
      {"parameters", report.parameters},
      {"inputs", Array(report.inputs, InfoJson)},
      {"overridable_initializers", Array(report.overridable, InfoJson)},
      {"outputs", Array(report.outputs, InfoJson)},
      {"operators", report.operators},
      {"unsupported", report.unsupported}};
  if (report.graph) {
    json["constants"] = Array(report.graph->constants, InfoJson);
    json["nodes"] = Array(report.graph->nodes, NodeJson);
  }
  for (const auto& [place, step, depth] : report.placements)
    json["placement"].push_back(
        {{"place", place}, {"step", step}, {"depth", depth}});
  if (!report.status.ok()) json["error"] = report.status.message();
  Show(json);
}

void PrintJson(const ProfileReport& report) {
  const auto cost_json = [&](const Cost& cost) {
    Json json = {{"op", cost.op},
                 {"calls", cost.calls},
                 {"ms", cost.ms},
                 {"share", cost.ms / report.run_ms}};
    if (cost.operations > 0)
      json.update({{"operations", cost.operations}, {"gflops", cost.gflops()}});
    if (!cost.node.empty())
      json.update({{"node", cost.node},
                   {"shapes", cost.shapes},
                   {"path", cost.path},
                   {"on_device", cost.on_device},
                   {"replayed", cost.replayed}});
    if (!cost.capture_failure.empty())
      json["capture_failure"] = cost.capture_failure;
    return json;
  };
  Show({{"inputs", InputsJson(report.inputs)},
        {"threads", report.threads},
        {"runs", report.runs},
        {"run_ms", report.run_ms},
        {"operators", Array(report.operators, cost_json)},
        {"nodes", Array(report.nodes, cost_json)}});
}

void PrintJson(const Comparison& report) {
  const auto usage_json = [](const Usage& usage) {
    return Json{{"load_ms", usage.load_ms},
                {"median_ms", usage.median_ms},
                {"memory_bytes", usage.memory_bytes}};
  };
  Show({{"inputs", InputsJson(report.inputs)},
        {"against", report.against},
        {"agree", report.agrees()},
        {"outputs", Array(report.outputs,
                          [](const OutputVerdict& output) {
                            return Json{{"name", output.name},
                                        {"differs", output.differs},
                                        {"what", output.what}};
                          })},
        {"first_difference", FindingJson(report.first_difference)},
        {"first_nan", FindingJson(report.first_nan)},
        {"tenon", usage_json(report.own_usage)},
        {"reference", usage_json(report.reference_usage)}});
}

std::string ChromeTrace(const StepTimer& timer) {
  const auto event = [&](const StepTimer::Span& span) {
    const Cost& node = timer.nodes()[span.node];
    return Json{{"name", node.op},
                {"ph", "X"},
                {"pid", 1},
                {"tid", 1},
                {"ts", span.start_ms * 1000},
                {"dur", span.ms * 1000},
                {"args", {{"node", node.node}, {"shapes", node.shapes}}}};
  };
  return Dump({{"traceEvents", Array(timer.spans(), event)}});
}

}  // namespace tenon::cli
