#include "tools/compile/program_printer.h"

#include <utility>
#include <vector>

#include "tools/compile/identifiers.h"
#include "tools/compile/literals.h"
#include "tools/compile/op_printer.h"

namespace tenon::compile {
namespace {

// A compiler's time grows faster than the length of a function.
constexpr size_t kStepsPerFunction = 64;

std::string Function(std::string_view name, std::string_view body) {
  return StrCat("TENON_GLUE void ", name, "(ProgramBuilder& program) {\n", body,
                "}\n\n");
}

// Prints one graph, in a namespace of its own, after those of its bodies.
class GraphPrinter {
 public:
  GraphPrinter(const Blueprint& blueprint, const Spellings& spellings,
               PrintedProgram& printed, int& graphs)
      : blueprint_(blueprint),
        spellings_(spellings),
        printed_(printed),
        graphs_(graphs),
        names_(blueprint.slots.size()) {}

  // Returns the name of the function that builds it.
  std::string Print() && {
    const std::string scope =
        graphs_++ == 0 ? "graph" : StrCat("body_", graphs_ - 1);
    for (const SlotId input : blueprint_.inputs)
      Call("Input(", Define(input, "input"), ")");
    for (size_t i = 0; i < blueprint_.steps.size(); ++i) {
      if (i > 0 && i % kStepsPerFunction == 0) EndPart();
      PrintStep(blueprint_.steps[i]);
    }
    Call("Outputs(", Use(blueprint_.outputs), ")");
    PrintPlaces();

    std::string& code = printed_.code;
    code += StrCat("namespace ", scope, " {\n\nenum Slot : SlotId {\n");
    for (const std::string& name : names_) code += StrCat("  ", name, ",\n");
    code +=
        StrCat("};\n\n", parts_, Function("Build", calls_of_parts_ + lines_),
               "}  // namespace ", scope, "\n\n");
    return scope + "::Build";
  }

 private:
  template <typename... Parts>
  void Call(const Parts&... parts) {
    lines_ += StrCat("  program.", parts..., ";\n");
  }

  void EndPart() {
    const std::string name = StrCat("Part", ++part_count_);
    parts_ += "[[gnu::noinline]] " + Function(name, std::exchange(lines_, {}));
    calls_of_parts_ += StrCat("  ", name, "(program);\n");
  }

  // Names a slot, and returns it with its type.
  std::string Define(SlotId slot, std::string_view maker) {
    if (slot == kNoSlot) return "{kNoSlot}";
    names_[slot] = StrCat(maker, maker.ends_with('_') ? "" : "_", slot);
    return StrCat("{", names_[slot], ", ", Literal(blueprint_.slots[slot].type),
                  "}");
  }

  // A constant is defined just before its first use.
  std::string Use(const std::vector<SlotId>& slots) {
    std::vector<std::string> names;
    for (const SlotId slot : slots) {
      if (slot != kNoSlot && names_[slot].empty()) {
        const Tensor& constant = *blueprint_.slots[slot].constant;
        Define(slot, "constant");
        Call("Constant(", names_[slot], ", ", Literal(constant.type()), ", ",
             Braced(constant.shape()), ", ", printed_.weights.Add(constant),
             ")");
      }
      names.push_back(slot == kNoSlot ? "kNoSlot" : names_[slot]);
    }
    return StrCat("{", StrJoin(names, ", "), "}");
  }

  void PrintPlaces() {
    std::vector<SlotId> slots;
    std::vector<size_t> steps;
    for (SlotId slot = 0; slot < std::ssize(blueprint_.slots); ++slot) {
      if (blueprint_.slots[slot].on_device) slots.push_back(slot);
    }
    for (size_t i = 0; i < blueprint_.steps.size(); ++i) {
      if (blueprint_.steps[i].on_device) steps.push_back(i);
    }
    if (blueprint_.make_device_runner != nullptr)
      Call("PutOnDevice(", Use(slots), ", {", StrJoin(steps, ", "), "})");
  }

  void PrintStep(const Blueprint::Step& step) {
    if (step.is_transfer()) {
      return Call("Transfer(", Literal(step.label), ", ",
                  names_[step.inputs[0]], ", ", Define(step.outputs[0], "copy"),
                  ")");
    }
    printed_.kernels.insert(step.kernel);
    const KernelSpelling& kernel = spellings_.Of(step.kernel);
    const OpSpelling& op = spellings_.Of(kernel.def);
    const std::string inputs = Use(step.inputs);
    std::vector<std::string> outputs;
    outputs.reserve(step.outputs.size());
    for (const SlotId output : step.outputs) {
      outputs.push_back(Define(output, Identifier(kernel.def->name, "op")));
    }
    constexpr std::string_view kNext = ",\n               ";
    Call("Step(", Literal(step.label), ", ops::", op.Qualified(kernel.symbol),
         kNext,
         PrintOp(*kernel.def, step.op.get(), spellings_, printed_.weights,
                 printed_.headers),
         kNext, inputs, ", {", StrJoin(outputs, ", "), "})");
    for (const Blueprint::Subprogram& body : step.bodies) {
      const std::string build =
          GraphPrinter(body.blueprint, spellings_, printed_, graphs_).Print();
      Call("Body(", build, ", ", Use(body.captures), ")");
    }
  }

  const Blueprint& blueprint_;
  const Spellings& spellings_;
  PrintedProgram& printed_;
  int& graphs_;                     // How many have been started.
  std::vector<std::string> names_;  // Of the slots.
  std::string lines_;               // Since the last part.
  std::string parts_;
  std::string calls_of_parts_;
  int part_count_ = 0;
};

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
  return StrCat("  program.Declare", side, "(", Literal(info.name), ", ",
                Literal(info.type), shape, ");\n");
}

}  // namespace

PrintedProgram PrintProgram(const Blueprint& blueprint,
                            const Signature& signature,
                            const Spellings& spellings) {
  PrintedProgram printed;
  int graphs = 0;
  const std::string build =
      GraphPrinter(blueprint, spellings, printed, graphs).Print();
  std::string lines;
  for (const ValueInfo& input : signature.inputs())
    lines += Declare("Input", input);
  for (const ValueInfo& output : signature.outputs())
    lines += Declare("Output", output);
  printed.code +=
      Function("BuildProgram", StrCat(lines, "  ", build, "(program);\n"));
  return printed;
}

}  // namespace tenon::compile
