// Times each step of some runs, and counts its arithmetic.

#ifndef TENON_FRONTEND_API_STEP_TIMER_H_
#define TENON_FRONTEND_API_STEP_TIMER_H_

#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ops/core/schema.h"
#include "runtime/executor/step_observer.h"
#include "runtime/path_log.h"

namespace tenon {

struct Cost {
  double gflops() const { return ms > 0 ? operations / ms / 1e6 : 0; }

  std::string op;
  std::string node;    // Empty for all the nodes of an operator.
  std::string shapes;  // Of its last call.
  double calls = 0;
  double ms = 0;  // Without that of its bodies' steps.
  // Multiplications and additions, if the operator states its work.
  double operations = 0;
  std::string path;  // Which of its ways the kernel took, if it has several.
  bool on_device = false;
  const Blueprint::Step* step = nullptr;
  const OpDef* def = nullptr;
  // In a run that times no steps: whether it is replayed from a CUDA graph, and
  // why not if its capture failed.
  bool replayed = false;
  std::string capture_failure;
};

class StepTimer final : public StepObserver {
 public:
  struct Span {
    size_t node;  // In nodes().
    double start_ms;
    double ms;
  };

  // Only the last run keeps its spans and has its shapes printed.
  void StartRun(bool is_last);

  bool TimesSteps() const override { return true; }
  void BeforeStep() override;
  void AfterStep(const Blueprint::Step& step, Operands<const Value> inputs,
                 Operands<Value> outputs) override;

  const std::vector<Cost>& nodes() const { return nodes_; }
  const std::vector<Span>& spans() const { return spans_; }

  double MillisecondsIntoRun() const;

 private:
  struct OpenStep {
    double start_ms;
    double inner_ms = 0;
  };

  std::chrono::steady_clock::time_point run_start_;
  bool is_last_ = false;
  PathLog paths_;
  std::vector<OpenStep> open_;
  std::map<const Blueprint::Step*, size_t> positions_;
  std::vector<Cost> nodes_;
  std::vector<Span> spans_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_STEP_TIMER_H_
