#include "tools/compile/needs.h"

#include <set>

#include "frontend/api/engine.h"
#include "frontend/lower/lower.h"
#include "frontend/onnx/operator_census.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "runtime/executor/executable.h"
#include "tools/cli/write_file.h"
#include "tools/compile/spelling.h"

namespace tenon::compile {
namespace {

struct Needs {
  std::set<const OpDef*> ops;
  std::set<const KernelDef*> kernels;
};

Status AddNeeds(const onnx::Model& model, bool allow_newer_opsets,
                ThreadPool& pool, Needs& needs) {
  const ir::Target target{.table = LinkedOps(), .found = &needs.kernels};
  const auto add = [&](SessionOptions options) -> Status {
    options.allow_newer_opsets = allow_newer_opsets;
    TENON_ASSIGN(const auto prepared,
                 PrepareModel(model, options, target, pool));
    return lower::Lower(*prepared.graph, target).status();
  };
  TENON_TRY(add({}));
  // The graph as written is what the engine falls back on, when other options
  // lead the optimiser to a kernel that is not there.
  SessionOptions as_written = {.optimize = false};
  TENON_TRY(add(as_written));
  // Reading an inner value stops even the rewrites that are made for accuracy.
  // This fails only over a node that no output needs.
  for (const onnx::Node& node : model.graph.nodes) {
    for (const std::string& name : node.outputs) {
      if (!name.empty()) as_written.extra_outputs.push_back(name);
    }
  }
  static_cast<void>(add(as_written));
  for (const auto& use : onnx::CountOperators(model, target.table)) {
    needs.ops.insert(target.table.Find(use.domain, use.name)->def);
  }
  return Ok();
}

}  // namespace

Status WriteNeeds(const NeedsArguments& arguments) {
  TENON_ASSIGN(const auto pool, StartThreads(0));
  Needs needs;
  for (const std::string& path : arguments.models) {
    TENON_ASSIGN(const onnx::Model model, onnx::ReadModel(path));
    TENON_TRY(
        AddNeeds(model, arguments.allow_newer_opsets, *pool, needs).At(path));
  }

  const Spellings spellings;
  std::set<std::string> lines;
  for (const KernelDef* each : needs.kernels) {
    const KernelSpelling& kernel = spellings.Of(each);
    lines.insert(spellings.Of(kernel.def).Qualified(kernel.symbol) + "\n");
    needs.ops.insert(kernel.def);
  }
  for (const OpDef* def : needs.ops) {
    const OpSpelling& op = spellings.Of(def);
    lines.insert(op.Qualified(op.op_class) + "\n");
  }
  return cli::WriteFile(arguments.file, {StrJoin(lines, "")});
}

}  // namespace tenon::compile
