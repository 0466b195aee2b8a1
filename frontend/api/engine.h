// A model on its one road from the file to a program, for any table of
// operators and any device. Session is this with all operators, on the host.

#ifndef TENON_FRONTEND_API_ENGINE_H_
#define TENON_FRONTEND_API_ENGINE_H_

#include <memory>
#include <mutex>
#include <vector>

#include "frontend/api/signature.h"
#include "frontend/lower/target.h"
#include "frontend/onnx/import.h"
#include "frontend/onnx/model.h"
#include "ops/core/op_table.h"
#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/program.h"
#include "runtime/thread_pool.h"
#include "tenon/tenon.h"

namespace tenon {

// The graph that runs: imported, expanded and, if the options say so,
// optimised.
Result<onnx::ImportedModel> PrepareModel(onnx::Model model,
                                         const SessionOptions& options,
                                         const lower::Target& target,
                                         ThreadPool& pool);

class Engine {
 public:
  // `options.device` is not read.
  static Result<std::unique_ptr<Engine>> Create(onnx::Model model,
                                                const SessionOptions& options,
                                                const OpTable& table,
                                                const Device& device);

  const Signature& signature() const { return signature_; }
  const ModelMetadata& metadata() const { return metadata_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  const Program& program() const { return *program_; }
  int threads() const { return pool_.threads(); }

  Result<std::vector<Value>> Run(const std::vector<NamedValue>& inputs);

 private:
  explicit Engine(int threads) : pool_(threads) {}

  Result<std::unique_ptr<Context>> TakeContext();

  ThreadPool pool_;
  Signature signature_;
  ModelMetadata metadata_;
  std::vector<std::string> warnings_;
  std::unique_ptr<const Program> program_;

  // As many as have ever run at once. The last one used is the next one taken,
  // since its plans are the likeliest to fit.
  std::mutex mutex_;
  std::vector<std::unique_ptr<Context>> idle_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_ENGINE_H_
