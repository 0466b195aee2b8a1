// Turns a compiled model's tables back into a blueprint, for the executor.

#include <utility>

#include "runtime/compiled/compiled_program.h"
#include "runtime/executor/executable.h"

namespace tenon {
namespace {

class BlueprintReader {
 public:
  BlueprintReader(const printed::ProgramTables& tables, WeightReader& weights)
      : tables_(tables),
        weights_(weights),
        operations_(tables.MakeOperations(weights)) {}

  void Read(const printed::GraphTables& graph, Blueprint& blueprint) {
    blueprint.make_device_runner = tables_.make_device_runner;
    for (const printed::SlotRow& row : graph.slots) {
      Blueprint::Slot& slot = blueprint.slots.emplace_back();
      slot.type = row.type;
      slot.on_device = row.on_device;
      if (row.place == printed::kWeights) {
        slot.constant = weights_.TensorAt(row.type.element,
                                          tables_.ShapeOf(row), row.offset);
      }
    }
    printed::StepReader rows(graph);
    ReadSlots(rows, blueprint.inputs);
    ReadSlots(rows, blueprint.outputs);
    while (!rows.done()) ReadStep(rows, blueprint.steps.emplace_back());
  }

 private:
  static void ReadSlots(printed::StepReader& rows, std::vector<SlotId>& slots) {
    for (const SlotId slot : rows.TakeSlots()) slots.push_back(slot);
  }

  void ReadStep(printed::StepReader& rows, Blueprint::Step& step) {
    const printed::Operation& operation = operations_[rows.TakeIndex()];
    step.label = rows.TakeLabel();
    step.kernel = operation.kernel;
    step.op = operation.op;
    ReadSlots(rows, step.inputs);
    step.on_device = rows.mark() == printed::kGivesOnDevice;
    ReadSlots(rows, step.outputs);
    while (rows.mark() == printed::kBody) {
      step.bodies.push_back({.blank_output = tables_.blank_output});
      Read(tables_.graphs[rows.TakeIndex()], step.bodies.back().blueprint);
      ReadSlots(rows, step.bodies.back().captures);
    }
  }

  const printed::ProgramTables& tables_;
  WeightReader& weights_;
  const std::vector<printed::Operation> operations_;
};

class OpenProgram final : public LoadedProgram {
 public:
  explicit OpenProgram(std::unique_ptr<Executable> executable)
      : executable_(std::move(executable)) {}

  const Signature& signature() const override {
    return executable_->signature();
  }
  Result<std::vector<Value>> Run(std::span<const Value> arguments) override {
    return executable_->Run(arguments);
  }

 private:
  const std::unique_ptr<Executable> executable_;
};

}  // namespace

CompiledProgram::Loaded StartWithOpenShapes(const CompiledProgram& program,
                                            WeightReader& weights,
                                            const ModelOptions& options) {
  const Device* device = &Host();
  if (program.open_gpu != nullptr) {
    TENON_ASSIGN(device, program.open_gpu(options.tf32));
  }
  TENON_ASSIGN(std::unique_ptr<ThreadPool> pool, StartThreads(options.threads));
  const printed::ProgramTables& tables = *program.tables;
  Signature signature;
  tables.declare(signature);
  Blueprint blueprint;
  BlueprintReader(tables, weights).Read(tables.graphs.back(), blueprint);
  TENON_TRY(weights.status());
  TENON_ASSIGN(std::unique_ptr<Executable> executable,
               Executable::Create(std::move(blueprint), std::move(signature),
                                  *device, std::move(pool)));
  return std::make_unique<OpenProgram>(std::move(executable));
}

}  // namespace tenon
