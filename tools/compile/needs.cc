#include "tools/compile/needs.h"

#include <set>

#include "frontend/api/engine.h"
#include "frontend/lower/lower.h"
#include "frontend/onnx/operator_census.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "runtime/executable.h"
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
  const lower::Target target{.table = LinkedOps(), .found = &needs.kernels};
  // The graph as written is what the engine falls back on, when other options
  // lead the optimiser to a kernel that is not there.
  for (const bool optimize : {true, false}) {
    const SessionOptions options = {.optimize = optimize,
                                    .allow_newer_opsets = allow_newer_opsets};
    TENON_ASSIGN(const auto prepared,
                 PrepareModel(model, options, target, pool));
    TENON_TRY(lower::Lower(*prepared.graph, target).status());
  }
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
