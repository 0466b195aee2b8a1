#include "frontend/api/step_timer.h"

#include <cmath>

#include "ops/core/linked_ops.h"
#include "runtime/base/text.h"

namespace tenon {
namespace {

// Null for a copy between devices.
const OpDef* OperatorOf(const Blueprint::Step& step) {
  for (const OpEntry& entry : LinkedOps().entries()) {
    if (entry.def->behavior == step.kernel->behavior) return entry.def;
  }
  return nullptr;
}

double WorkOf(const OpDef* def, const Blueprint::Step& step,
              Operands<const Value> inputs, Operands<const Value> outputs) {
  if (def == nullptr || def->traits.work == nullptr) return 0;
  // A formula may divide by the extent of an empty tensor.
  const double work = def->traits.work(step.op.get(), inputs, outputs);
  return std::isfinite(work) ? work : 0;
}

template <typename Values>
std::string Listed(const Values& values) {
  std::vector<std::string> texts;
  for (const Value* value : values) {
    if (value != nullptr) texts.push_back(StrCat(*value));
  }
  return StrJoin(texts, ", ");
}

}  // namespace

void StepTimer::StartRun(bool is_last) {
  is_last_ = is_last;
  run_start_ = std::chrono::steady_clock::now();
}

double StepTimer::MillisecondsIntoRun() const {
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now() - run_start_)
      .count();
}

void StepTimer::BeforeStep() {
  paths_.Take();
  open_.push_back({MillisecondsIntoRun()});
}

void StepTimer::AfterStep(const Blueprint::Step& step,
                          Operands<const Value> inputs,
                          Operands<Value> outputs) {
  const auto [start_ms, inner_ms] = open_.back();
  const double ms = MillisecondsIntoRun() - start_ms;
  open_.pop_back();
  if (!open_.empty()) open_.back().inner_ms += ms;

  const auto [position, is_new] = positions_.try_emplace(&step, nodes_.size());
  if (is_new) {
    const OpDef* def = OperatorOf(step);
    nodes_.push_back({.op = def != nullptr ? StrCat(*def) : "copy",
                      .node = step.label,
                      .on_device = step.on_device,
                      .step = &step,
                      .def = def});
  }
  Cost& cost = nodes_[position->second];
  ++cost.calls;
  cost.ms += ms - inner_ms;
  cost.operations += WorkOf(cost.def, step, inputs, outputs);
  cost.path = paths_.Take();
  if (!is_last_) return;
  cost.shapes = StrCat(Listed(inputs), " -> ", Listed(outputs));
  spans_.push_back({position->second, start_ms, ms});
}

}  // namespace tenon
