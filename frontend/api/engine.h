// A model on its one road from the file to a program, for any table of
// operators and any device. Session is this with LinkedOps.

#ifndef TENON_FRONTEND_API_ENGINE_H_
#define TENON_FRONTEND_API_ENGINE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "frontend/ir/target.h"
#include "frontend/onnx/import.h"
#include "frontend/onnx/model.h"
#include "frontend/passes/pass.h"
#include "ops/core/op_table.h"
#include "runtime/device.h"
#include "runtime/executor/executable.h"
#include "runtime/executor/output_buffers.h"
#include "runtime/executor/signature.h"
#include "runtime/thread_pool.h"
#include "tenon/tenon.h"

namespace tenon {

// The graph that runs: imported, expanded and, if the options say so,
// optimised.
Result<onnx::ImportedModel> PrepareModel(onnx::Model model,
                                         const SessionOptions& options,
                                         const ir::Target& target,
                                         ThreadPool& pool,
                                         const Allocator& allocator = Host(),
                                         passes::Ledger* ledger = nullptr);

ValueInfo ToValueInfo(const onnx::ValueInfo& declared);
Signature SignatureOf(const onnx::ImportedModel& model);

class Engine {
 public:
  // `options.device` is not read. `allocator` gives host memory for weights.
  static Result<std::unique_ptr<Engine>> Create(
      onnx::Model model, const SessionOptions& options, const OpTable& table,
      const Device& device, const Allocator& allocator = Host());

  const Signature& signature() const { return executable_->signature(); }
  const ModelMetadata& metadata() const { return metadata_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  const Program& program() const { return executable_->program(); }
  int threads() const { return executable_->threads(); }

  Result<std::vector<Value>> Run(const std::vector<NamedValue>& inputs,
                                 const RunOptions& options = {});

 private:
  Engine() = default;

  // `options` are for all outputs, in their order.
  Result<std::vector<Value>> RunAll(const std::vector<NamedValue>& inputs,
                                    const RunOptions& options);

  ModelMetadata metadata_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Executable> executable_;
  std::optional<BufferRunner> into_buffers_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_ENGINE_H_
