#include "tools/cli/compare_command.h"

#include <fmt/base.h>
#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include "frontend/onnx/node_order.h"
#include "frontend/onnx/reader.h"
#include "runtime/base/text.h"
#include "tools/cli/compare.h"
#include "tools/cli/elements.h"
#include "tools/cli/json.h"

namespace tenon::cli {

namespace {

struct WrittenNode {
  Finding At(const std::string& value, std::string what) const {
    return {name, op, value, std::move(what)};
  }

  std::string name;
  std::string op;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

// With all that its bodies read, some of which lies outside them.
void ListReads(const onnx::Node& node, std::vector<std::string>& names) {
  names.insert(names.end(), node.inputs.begin(), node.inputs.end());
  for (const onnx::Graph* body : node.bodies()) {
    for (const onnx::Node& inner : body->nodes) ListReads(inner, names);
    for (const onnx::ValueInfo& output : body->outputs)
      names.push_back(output.name);
  }
}

// Those that the outputs need, in an order in which they can run.
Result<std::vector<WrittenNode>> ReadNodes(const CompareArguments& arguments) {
  TENON_ASSIGN(const onnx::Model model,
               onnx::ReadModel(arguments.model, {arguments.session.limits}));
  TENON_ASSIGN(const auto order, onnx::RunnableOrder(model.graph.nodes));
  std::vector<WrittenNode> nodes;
  std::set<std::string> needed;
  for (const onnx::ValueInfo& output : model.graph.outputs)
    needed.insert(output.name);
  for (size_t i = order.size(); i-- > 0;) {
    WrittenNode node = {
        onnx::Label(*order[i]), order[i]->op_type, {}, order[i]->outputs};
    std::erase(node.outputs, "");
    if (std::ranges::none_of(node.outputs, [&](const std::string& name) {
          return needed.contains(name);
        }))
      continue;
    ListReads(*order[i], node.inputs);
    needed.insert(node.inputs.begin(), node.inputs.end());
    nodes.push_back(std::move(node));
  }
  std::ranges::reverse(nodes);
  return nodes;
}

// The median magnitude of the elements that are finite and not zero. Unlike a
// mean, it takes no notice of a few masked ones.
double TypicalMagnitude(const Tensor& tensor) {
  std::vector<double> values = AsDoubles(tensor);
  std::erase_if(
      values, [](double value) { return value == 0 || !std::isfinite(value); });
  if (values.empty()) return 0;
  for (double& value : values) value = std::abs(value);
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

int64_t CountNans(const ValuesByName& values, const std::string& name) {
  const auto found = values.find(name);
  if (found == values.end() || !found->second.is_tensor() ||
      !IsFloat(found->second.tensor().type()))
    return 0;
  return std::ranges::count_if(AsDoubles(found->second.tensor()),
                               [](double value) { return std::isnan(value); });
}

class Comparer {
 public:
  Comparer(const CompareArguments& arguments, const Contender& own,
           const Contender& reference, Comparison& report)
      : arguments_(arguments),
        own_(own),
        reference_(reference),
        report_(report) {}

  Status Run() {
    const std::vector<NamedValue>& inputs = report_.inputs.values;
    const Result<ValuesByName> outputs = own_.Run(inputs, {});
    TENON_TRY(report_.inputs.Explain(outputs.status()));
    TENON_ASSIGN(const auto expected, reference_.Run(inputs, {}));
    for (const auto& [name, value] : *outputs) {
      const Status same = Same(name, *outputs, expected);
      report_.outputs.push_back({name, !same.ok(),
                                 !expected.contains(name) ? "not compared"
                                 : same.ok()              ? "agrees"
                                             : std::string(same.message())});
    }

    TENON_ASSIGN(nodes_, ReadNodes(arguments_));
    TENON_ASSIGN(const auto own, own_.Run(inputs, InnerValues(nodes_.size())));
    TENON_ASSIGN(const auto reference,
                 reference_.Run(inputs, InnerValues(nodes_.size())));
    FindFirstNan(own, reference);
    if (report_.agrees()) return Ok();
    FindFirstDifference(own, reference);
    return OutputsAgree(own, reference) ? FindFusion() : Ok();
  }

 private:
  Status Same(const std::string& name, const ValuesByName& own,
              const ValuesByName& reference) const {
    const auto actual = own.find(name), expected = reference.find(name);
    if (actual == own.end() || expected == reference.end()) return Ok();
    const Value& value = expected->second;
    const bool is_float = value.is_tensor() && IsFloat(value.tensor().type());
    const bool is_narrow = is_float && BitsOf(value.tensor().type()) < 32;
    const double rtol = arguments_.rtol.value_or(is_narrow ? 0x1p-5 : 1e-3);
    return Compare(
        actual->second, value,
        {rtol, rtol * (is_float ? TypicalMagnitude(value.tensor()) : 1e-3),
         rtol});
  }

  bool OutputsAgree(const ValuesByName& own,
                    const ValuesByName& reference) const {
    return std::ranges::all_of(report_.outputs,
                               [&](const OutputVerdict& output) {
                                 return Same(output.name, own, reference).ok();
                               });
  }

  // Those of the first `count` nodes that are not outputs anyway.
  std::vector<std::string> InnerValues(size_t count) const {
    std::vector<std::string> names;
    for (size_t i = 0; i < count; ++i) {
      for (const std::string& name : nodes_[i].outputs) {
        if (std::ranges::count(report_.outputs, name, &OutputVerdict::name) ==
            0)
          names.push_back(name);
      }
    }
    return names;
  }

  void FindFirstNan(const ValuesByName& own, const ValuesByName& reference) {
    for (const WrittenNode& node : nodes_) {
      for (const std::string& name : node.outputs) {
        const int64_t nans = CountNans(own, name);
        if (nans == 0) continue;
        report_.first_nan =
            node.At(name, StrCat(nans, " of ", own.at(name).tensor().size(),
                                 " elements are NaN, and in the reference ",
                                 CountNans(reference, name)));
        return;
      }
    }
  }

  // Follows differences back from the outputs, so that one which dies out, as
  // in a tensor of rounding errors, is not blamed.
  void FindFirstDifference(const ValuesByName& own,
                           const ValuesByName& reference) {
    std::set<std::string> suspects;
    for (const OutputVerdict& output : report_.outputs)
      suspects.insert(output.name);
    for (size_t i = nodes_.size(); i-- > 0;) {
      const WrittenNode& node = nodes_[i];
      for (const std::string& name : node.outputs) {
        if (!suspects.contains(name)) continue;
        const Status same = Same(name, own, reference);
        if (!same.ok())
          report_.first_difference = node.At(name, std::string(same.message()));
        if (!same.ok() || !reference.contains(name))
          suspects.insert(node.inputs.begin(), node.inputs.end());
      }
    }
  }

  // A value that is returned cannot be fused away. This bisects for the one
  // whose return ends the difference.
  Status FindFusion() {
    size_t differs = 0, agrees = nodes_.size();
    while (agrees - differs > 1) {
      const size_t middle = (differs + agrees) / 2;
      TENON_ASSIGN(const auto own,
                   own_.Run(report_.inputs.values, InnerValues(middle)));
      TENON_ASSIGN(const auto reference,
                   reference_.Run(report_.inputs.values, InnerValues(middle)));
      (OutputsAgree(own, reference) ? agrees : differs) = middle;
    }
    if (agrees == 0 || nodes_[differs].outputs.empty()) return Ok();
    report_.first_difference = nodes_[differs].At(
        nodes_[differs].outputs[0],
        "the outputs agree once this value is kept, so the difference comes "
        "from a fusion with this node, on either side");
    return Ok();
  }

  const CompareArguments& arguments_;
  const Contender& own_;
  const Contender& reference_;
  Comparison& report_;
  std::vector<WrittenNode> nodes_;
};

Result<std::unique_ptr<Contender>> MakeReference(
    const CompareArguments& arguments) {
  if (arguments.against == "onnxruntime") {
    if (arguments.python.empty())
      return Unsupported(
          "--against onnxruntime needs the `tenon` command that pip installs");
    return OnnxRuntimeContender(arguments, arguments.python);
  }
  BenchArguments plain = arguments;
  plain.session.optimize = false;
  plain.session.device = "cpu";
  return TenonContender(plain);
}

Result<Comparison> MakeComparison(const CompareArguments& arguments) {
  TENON_ASSIGN(const auto reference, MakeReference(arguments));
  const auto own = TenonContender(arguments);
  Comparison report = {.against = arguments.against};
  {
    TENON_ASSIGN(const Session session,
                 Session::Load(arguments.model, arguments.session));
    PrintWarnings(session.warnings());
    TENON_ASSIGN(report.inputs, ReadOrMakeUpInputs(session, arguments.inputs,
                                                   arguments.session.dims));
  }
  TENON_TRY(Comparer(arguments, *own, *reference, report).Run());
  report.inputs.WarnOfAbsurdGuesses();
  TENON_ASSIGN(report.own_usage, own->Measure(report.inputs.values));
  TENON_ASSIGN(report.reference_usage,
               reference->Measure(report.inputs.values));
  return report;
}

void PrintFinding(std::string_view title,
                  const std::optional<Finding>& finding) {
  if (!finding) return;
  PrintLine("\n", title, ": node \"", finding->node, "\" (", finding->op,
            "), value \"", finding->value, "\"");
  PrintLine("  ", finding->what);
}

void PrintText(const Comparison& report) {
  report.inputs.Print();
  for (const auto& [name, differs, what] : report.outputs)
    PrintLine("output       ", name, ": ", what);
  PrintFinding("first difference", report.first_difference);
  PrintFinding("first NaN", report.first_nan);
  const Usage &own = report.own_usage, &other = report.reference_usage;
  constexpr double kMebibyte = 1 << 20;
  fmt::print("\n{:12}{:>12}{:>14}\n", "", "tenon", report.against);
  fmt::print("{:12}{:12.3f}{:14.3f}\n", "load ms", own.load_ms, other.load_ms);
  fmt::print("{:12}{:12.3f}{:14.3f}\n", "run ms", own.median_ms,
             other.median_ms);
  fmt::print("{:12}{:12.1f}{:14.1f}\n", "memory MiB",
             static_cast<double>(own.memory_bytes) / kMebibyte,
             static_cast<double>(other.memory_bytes) / kMebibyte);
}

}  // namespace

bool Comparison::agrees() const {
  return std::ranges::none_of(outputs, &OutputVerdict::differs);
}

ExitStatus CompareModel(const CompareArguments& arguments) {
  const Result<Comparison> report = MakeComparison(arguments);
  if (!report.ok()) return Report(report.status());
  arguments.json ? PrintJson(*report) : PrintText(*report);
  return report->agrees() ? kSuccess : kFailure;
}

}  // namespace tenon::cli
