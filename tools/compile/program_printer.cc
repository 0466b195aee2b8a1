#include "tools/compile/program_printer.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "tools/compile/identifiers.h"
#include "tools/compile/literals.h"
#include "tools/compile/op_printer.h"

namespace tenon::compile {
namespace {

using printed::Place;

constexpr std::string_view kPlaces[] = {"kOpen", "kWeights", "kArena", "kInput",
                                        "kOutput"};

std::string Numbered(std::string_view stem, size_t number) {
  return StrCat(stem, stem.ends_with('_') ? "" : "_", number);
}

std::string Enumeration(std::string_view name,
                        const std::vector<std::string>& enumerators) {
  std::string text = StrCat("enum ", name, " : int32_t {\n");
  for (const std::string& each : enumerators) text += StrCat("  ", each, ",\n");
  return text + "};\n\n";
}

// Unlike a plain array, it may be empty.
std::string Array(std::string_view type, std::string_view name, size_t count,
                  std::string_view rows) {
  return StrCat("constexpr std::array<", type, ", ", count, "> ", name,
                " = {{\n", rows, "}};\n\n");
}

// The tables that all of a program's graphs share.
class SharedTables {
 public:
  SharedTables(const Spellings& spellings, PrintedProgram& printed)
      : spellings_(spellings), printed_(printed) {}

  Weights& weights() { return printed_.weights; }

  size_t IndexOf(const Shape& shape) {
    std::string row = StrCat(shape.size(), ",");
    for (const int64_t extent : shape) row += StrCat(" ", extent, ",");
    const auto [found, is_new] = shape_indices_.emplace(row, shape_words_);
    if (is_new) {
      shapes_ += StrCat("  /* ", shape_words_, " */ ", row, "\n");
      shape_words_ += 1 + shape.size();
    }
    return found->second;
  }

  std::string_view StemOf(const Blueprint::Step& step) {
    return step.is_transfer() ? "Transfer"
                              : spellings_.Of(step.kernel).def->name;
  }

  // Steps with the same kernel and attributes get one operation.
  const std::string& OperationOf(const Blueprint::Step& step) {
    const auto [found, is_new] =
        operation_indices_.emplace(Construction(step), operations_.size());
    if (is_new) {
      const std::string name =
          Numbered("do_" + Identifier(StemOf(step), "op"), operations_.size());
      operations_.push_back(name);
      makers_ += StrCat("TENON_GLUE Operation make_", name,
                        "([[maybe_unused]] WeightReader& weights) {\n  return ",
                        found->first, ";\n}\n\n");
    }
    return operations_[found->second];
  }

  std::string Text() const {
    std::string makers;
    for (const std::string& name : operations_)
      makers += StrCat("  make_", name, ",\n");
    return makers_ + Enumeration("OperationName", operations_) +
           Array("Operation (*)(WeightReader&)", "kOperations",
                 operations_.size(), makers) +
           "// Each is a rank, and then its extents.\n" +
           Array("int64_t", "kShapes", shape_words_, shapes_);
  }

 private:
  std::string Construction(const Blueprint::Step& step) {
    if (step.is_transfer()) return "Transfer(weights)";
    printed_.kernels.insert(step.kernel);
    const KernelSpelling& kernel = spellings_.Of(step.kernel);
    return StrCat(
        "Operation::Of(ops::",
        spellings_.Of(kernel.def).Qualified(printed_.SymbolOf(kernel)),
        ",\n      new ",
        PrintOp(*kernel.def, step.op.get(), spellings_, printed_.weights,
                printed_.headers),
        ")");
  }

  const Spellings& spellings_;
  PrintedProgram& printed_;
  std::map<std::string, size_t> shape_indices_;
  std::string shapes_;
  size_t shape_words_ = 0;
  std::map<std::string, size_t> operation_indices_;
  std::vector<std::string> operations_;
  std::string makers_;
};

// Prints one graph, in a namespace of its own, after those of its bodies.
class GraphPrinter {
 public:
  GraphPrinter(const Blueprint& blueprint, const FixedPlan* plan,
               SharedTables& shared, std::vector<std::string>& graphs)
      : blueprint_(blueprint),
        plan_(plan),
        shared_(shared),
        graphs_(graphs),
        names_(blueprint.slots.size()),
        is_read_(blueprint.slots.size()) {}

  // Returns its position in `graphs`.
  size_t Print() && {
    NameSlots();
    std::string rows = StrCat("  ", List(blueprint_.inputs), "kGives, ",
                              List(blueprint_.outputs), "kEnd,\n");
    std::string labels;
    for (size_t i = 0; i < blueprint_.steps.size(); ++i) {
      if (plan_ != nullptr && !plan_->step_runs[i]) continue;
      const std::string label =
          EscapedForCpp(Escaped(blueprint_.steps[i].label));
      rows += StrCat("  // ", label, ".\n  ", StepRow(blueprint_.steps[i]));
      labels += StrCat("\n  \"", label, "\\n\"");
    }
    std::string slots;
    for (SlotId slot = 0; slot < std::ssize(names_); ++slot)
      slots += StrCat("  ", SlotRow(slot), ",  // ", names_[slot], "\n");

    const std::string scope = Numbered("graph", graphs_.size());
    graphs_.push_back(StrCat(
        "namespace ", scope, " {\n\n", Enumeration("SlotName", names_),
        "// Type, shape, place, whether that is on the device, and offset.\n",
        Array("SlotRow", "kSlots", names_.size(), slots),
        "constexpr int32_t kSteps[] = {\n", rows,
        "};\n\nconstexpr char kLabels[] = \"\"", labels,
        ";\n\n}  // namespace ", scope, "\n\n"));
    return graphs_.size() - 1;
  }

 private:
  void NameSlots() {
    const auto name = [&](const std::vector<SlotId>& slots,
                          std::string_view stem) {
      for (const SlotId slot : slots) {
        if (slot != kNoSlot) names_[slot] = Numbered(stem, slot);
      }
    };
    for (size_t slot = 0; slot < names_.size(); ++slot)
      names_[slot] = Numbered("constant", slot);
    name(blueprint_.inputs, "input");
    for (const Blueprint::Step& step : blueprint_.steps)
      name(step.outputs, Identifier(shared_.StemOf(step), "op"));
  }

  std::string List(const std::vector<SlotId>& slots) {
    std::string text;
    for (const SlotId slot : slots) {
      text += (slot == kNoSlot ? "kNoSlot" : names_[slot]) + ", ";
      if (slot != kNoSlot) is_read_[slot] = true;
    }
    return text;
  }

  std::string StepRow(const Blueprint::Step& step) {
    std::string row = shared_.OperationOf(step) + ", ";
    row += List(step.inputs);
    row += step.on_device ? "kGivesOnDevice, " : "kGives, ";
    row += List(step.outputs);
    for (const Blueprint::Subprogram& body : step.bodies) {
      const size_t graph =
          GraphPrinter(body.blueprint, nullptr, shared_, graphs_).Print();
      row += StrCat("kBody, ", graph, ", ", List(body.captures));
    }
    return row + "kEnd,\n";
  }

  std::string SlotRow(SlotId id) {
    const Blueprint::Slot& slot = blueprint_.slots[id];
    size_t shape = 0, offset = 0;
    Place place = Place::kOpen;
    if (slot.constant && is_read_[id]) {
      shape = shared_.IndexOf(slot.constant->shape());
      place = Place::kWeights;
      offset = shared_.weights().Add(*slot.constant);
    } else if (slot.constant) {
      // Only a view read it, for its shape. It stands in as an empty one.
      shape = shared_.IndexOf({0});
      place = Place::kWeights;
    } else if (plan_ != nullptr) {
      shape = shared_.IndexOf(plan_->slots[id].blank.tensor().shape());
      place = plan_->slots[id].place;
      offset = plan_->slots[id].offset;
    }
    return StrCat("{", Literal(slot.type), ", ", shape, ", ",
                  kPlaces[static_cast<size_t>(place)], ", ",
                  slot.on_device ? "true" : "false", ", ", offset, "}");
  }

  const Blueprint& blueprint_;
  const FixedPlan* const plan_;
  SharedTables& shared_;
  std::vector<std::string>& graphs_;
  std::vector<std::string> names_;  // Of the slots.
  std::vector<bool> is_read_;
};

bool IsLargeOutput(const FixedPlan::Slot& slot) {
  return slot.place == Place::kOutput &&
         slot.blank.tensor().bytes() >= Recycler::kFewestBytes;
}

std::string Declare(std::string_view side, const ValueInfo& info) {
  std::string shape;
  if (info.shape) {
    std::vector<std::string> extents;
    for (const auto& [size, name] : *info.shape) {
      extents.push_back(StrCat(
          "{", size ? StrCat(".size = ", *size) : ".name = " + Literal(name),
          "}"));
    }
    shape = StrCat(", Extents{", StrJoin(extents, ", "), "}");
  }
  return StrCat("  Declare", side, "(signature, ", Literal(info.name), ", ",
                Literal(info.type), shape, ");\n");
}

std::string Declarations(const Signature& signature) {
  std::string text =
      "TENON_GLUE void Declare([[maybe_unused]] Signature& signature) {\n";
  for (const ValueInfo& input : signature.inputs())
    text += Declare("Input", input);
  for (const ValueInfo& output : signature.outputs())
    text += Declare("Output", output);
  return text + "}\n\n";
}

}  // namespace

PrintedProgram PrintProgram(const Blueprint& blueprint,
                            const Signature& signature, const FixedPlan* plan,
                            const Spellings& spellings) {
  PrintedProgram printed = {.is_fixed = plan != nullptr};
  SharedTables shared(spellings, printed);
  std::vector<std::string> graphs;
  GraphPrinter(blueprint, plan, shared, graphs).Print();

  std::string list;
  for (size_t i = 0; i < graphs.size(); ++i) {
    list += StrCat("  {graph_", i, "::kSlots, graph_", i, "::kSteps, graph_", i,
                   "::kLabels},\n");
  }
  std::string extras;
  if (plan != nullptr)
    extras += StrCat("  .arena_bytes = ", plan->arena_bytes, ",\n");
  if (plan != nullptr && std::ranges::any_of(plan->slots, IsLargeOutput))
    extras += "  .recycle = &Recycler::Allocate,\n";
  if (graphs.size() > 1) extras += "  .blank_output = BlankOutput,\n";
  if (blueprint.make_device_runner != nullptr)
    extras += "  .make_device_runner = MakeDeviceRunner,\n";
  printed.code =
      StrCat(Declarations(signature), shared.Text(), StrJoin(graphs, ""),
             "constexpr GraphTables kGraphs[] = {\n", list, "};\n\n",
             "constexpr ProgramTables kTables = {\n"
             "  .declare = Declare,\n"
             "  .operations = kOperations,\n"
             "  .shapes = kShapes.data(),\n"
             "  .graphs = kGraphs,\n",
             extras, "};\n\n");
  return printed;
}

}  // namespace tenon::compile
