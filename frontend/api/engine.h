// A model on its one road from the file to a program, for any table of
// operators and any device. Session is this with LinkedOps.

#ifndef TENON_FRONTEND_API_ENGINE_H_
#define TENON_FRONTEND_API_ENGINE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/api/selections.h"
#include "frontend/ir/target.h"
#include "frontend/ir/written_graph.h"
#include "frontend/onnx/import.h"
#include "frontend/onnx/model.h"
#include "frontend/passes/optimize.h"
#include "frontend/passes/pass.h"
#include "ops/core/op_table.h"
#include "runtime/device.h"
#include "runtime/executor/executable.h"
#include "runtime/executor/signature.h"
#include "runtime/thread_pool.h"
#include "tenon/tenon.h"

namespace tenon {

// The graph that runs: imported, expanded and, if the options say so,
// optimised.
Result<onnx::ImportedModel> PrepareModel(
    onnx::Model model, const SessionOptions& options, const ir::Target& target,
    ThreadPool& pool, const Allocator& allocator = Host(),
    passes::Ledger* ledger = nullptr,
    const passes::Specialization& specialize = {});

ValueInfo ToValueInfo(const onnx::ValueInfo& declared);
Signature SignatureOf(const onnx::ImportedModel& model);

// All that an engine is made from, but for its kernels' packing.
struct LoweredModel {
  Blueprint blueprint;
  std::vector<onnx::ImportedModel::Input> inputs;
  std::vector<onnx::ValueInfo> outputs;
  ModelMetadata metadata;
  std::vector<std::string> warnings;
  // Absent if a specialisation has changed what the inputs mean.
  std::optional<ir::WrittenGraph> as_written;
};

// `options.device` is not read. `allocator` gives host memory for weights.
Result<LoweredModel> LowerModel(onnx::Model model,
                                const SessionOptions& options,
                                const OpTable& table, const Device& device,
                                ThreadPool& pool, const Allocator& allocator,
                                const passes::Specialization& specialize);

class Engine {
 public:
  // The arguments are those of LowerModel.
  static Result<std::unique_ptr<Engine>> Create(
      onnx::Model model, const SessionOptions& options, const OpTable& table,
      const Device& device, const Allocator& allocator = Host(),
      const passes::Specialization& specialize = {});
  // `store` may have packed weights ready.
  static Result<std::unique_ptr<Engine>> Create(
      LoweredModel model, const SessionOptions& options, const Device& device,
      std::unique_ptr<ThreadPool> pool, const Allocator& allocator,
      WeightPacker* store = nullptr);

  const Signature& signature() const {
    return selections_->whole().signature();
  }
  const ModelMetadata& metadata() const { return metadata_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  const Program& program() const { return selections_->whole().program(); }
  int threads() const { return selections_->whole().threads(); }

  Result<std::vector<Value>> Run(const std::vector<NamedValue>& inputs,
                                 const RunOptions& options = {});

 private:
  Engine() = default;

  ModelMetadata metadata_;
  std::vector<std::string> warnings_;
  std::optional<ir::WrittenGraph> as_written_;
  std::optional<Selections> selections_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_ENGINE_H_
