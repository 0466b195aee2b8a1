#include "tools/compile/compile.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "frontend/api/engine.h"
#include "frontend/lower/lower.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "ops/cpu/features.h"
#include "ops/cpu/optional_algorithms.h"
#include "runtime/executor/executable.h"
#include "runtime/memory_budget.h"
#include "tools/cli/console.h"
#include "tools/cli/write_file.h"
#include "tools/compile/depfile.h"
#include "tools/compile/fixed_plan.h"

namespace tenon::compile {
namespace {

// Code reaches its data by 32-bit offsets, and needs some of that range itself.
constexpr size_t kMostEmbeddedBytes = 2'000'000'000;

// A model that takes more is not run here, and so links every algorithm.
constexpr int64_t kMostTrialBytes = int64_t{1} << 30;

// An #include has no escapes.
Status CheckName(std::string_view name) {
  const auto is_awkward = [](uint8_t byte) {
    return byte < ' ' || byte == '"' || byte == '\\' || byte == '/';
  };
  if (!name.empty() && std::ranges::none_of(name, is_awkward)) return Ok();
  return Invalid("\"", name,
                 "\" cannot name a C++ file; give another with --name");
}

std::set<std::string> DimensionNames(const onnx::Graph& graph) {
  std::set<std::string> names;
  for (const onnx::ValueInfo& input : graph.inputs) {
    for (const DimInfo& dim :
         ToValueInfo(input).shape.value_or(std::vector<DimInfo>()))
      names.insert(dim.name);
  }
  return names;
}

// An input that has a default becomes a constant, so that it can be folded and
// packed like any other weight.
void FreezeDefaults(onnx::Graph& graph, std::map<std::string, int64_t>& dims) {
  std::set<std::string_view> initialized;
  for (const auto& [name, tensor] : graph.initializers)
    initialized.insert(name);
  const std::set<std::string> named = DimensionNames(graph);
  std::erase_if(graph.inputs, [&](const onnx::ValueInfo& input) {
    return initialized.contains(input.name);
  });
  const std::set<std::string> left = DimensionNames(graph);
  for (const std::string& name : named) {
    if (!left.contains(name)) dims.erase(name);
  }
}

Result<std::pair<Blueprint, Signature>> Prepare(const Arguments& arguments,
                                                ThreadPool& pool,
                                                FilesRead& read) {
  TENON_TRY(cpu::CheckIsaVariable());
  TENON_ASSIGN(
      onnx::Model model,
      onnx::ReadModel(arguments.model,
                      {.limits = arguments.session.limits, .files = &read}));
  SessionOptions options = arguments.session;
  FreezeDefaults(model.graph, options.dims);
  const ir::Target target{.table = LinkedOps(),
                          .backend = options.device,
                          .falls_back = options.cpu_fallback};
  TENON_ASSIGN(onnx::ImportedModel prepared,
               PrepareModel(std::move(model), options, target, pool));
  TENON_ASSIGN(Blueprint blueprint,
               lower::Lower(*prepared.graph, target, &prepared.warnings));
  cli::PrintWarnings(prepared.warnings);
  return std::pair(std::move(blueprint), SignatureOf(prepared));
}

// Creates the kernels, so that what one refuses stops the build and not the
// shipped program. With a plan it also runs them, on zeros, to find which
// optional algorithms their shapes reach.
Result<Algorithms> TryOut(Blueprint blueprint,
                          const std::optional<FixedPlan>& plan,
                          ThreadPool& pool) {
  const std::vector<SlotId> input_slots = blueprint.inputs;
  cpu::TakeReachedAlgorithms();
  TENON_ASSIGN(const auto program,
               Program::Create(std::move(blueprint), Host(), pool));
  if (!plan) return Algorithms();
  std::vector<Value> inputs;
  const MemoryBudget budget(kMostTrialBytes);
  for (const SlotId slot : input_slots) {
    const Tensor& blank = plan->slots[slot].blank.tensor();
    Result<Tensor> zeros = Tensor::Allocate(blank.type(), blank.shape());
    if (!zeros.ok()) return Algorithms();
    std::fill_n(zeros->mutable_raw(), zeros->bytes(), std::byte());
    inputs.emplace_back(*std::move(zeros));
  }
  TENON_ASSIGN(const auto context,
               Context::Create(*program, pool, {.run_bytes = kMostTrialBytes}));
  if (!context->Run(inputs).ok()) return Algorithms();
  const std::vector<std::string_view> reached = cpu::TakeReachedAlgorithms();
  return Algorithms(std::in_place, reached.begin(), reached.end());
}

// An open batch leaves the algorithms that a convolution's filters choose as
// they are for one sample. It may reach any other.
Result<Algorithms> TryOutOpen(Blueprint blueprint, const Signature& signature,
                              ThreadPool& pool) {
  const std::optional<FixedPlan> plan = PlanAhead(blueprint, signature, 1);
  TENON_ASSIGN(Algorithms algorithms, TryOut(std::move(blueprint), plan, pool));
  if (!algorithms) return algorithms;
  for (const std::string_view name : cpu::AlgorithmsThatShapesChoose())
    algorithms->insert(name);
  return algorithms;
}

Status Write(const ModelFiles& files, const FilesRead& read,
             const Arguments& arguments) {
  TENON_TRY(cli::CreateFolders(arguments.folder));
  const std::string stem =
      std::filesystem::path(arguments.folder) / files.naming.name;
  if (!arguments.depfile.empty())
    TENON_TRY(
        cli::ReplaceFile(arguments.depfile, {Depfile(stem + ".h", read)}));
  TENON_TRY(
      cli::ReplaceFile(stem + ".weights", {files.program.weights.bytes()}));
  TENON_TRY(cli::ReplaceFile(stem + ".kernels", {files.KernelList()}));
  TENON_TRY(cli::ReplaceFile(stem + ".h", {files.Header()}));
  TENON_TRY(cli::ReplaceFile(stem + ".gen.cc", {files.Source()}));
  return cli::ReplaceFile(stem + "_run.gen.cc", {files.Main()});
}

}  // namespace

Status Compile(const Arguments& arguments) {
  Naming naming = arguments.naming;
  if (naming.name.empty())
    naming.name = std::filesystem::path(arguments.model).stem();
  TENON_ASSIGN(const auto pool, StartThreads(0));
  FilesRead read;
  TENON_ASSIGN(auto prepared, Prepare(arguments, *pool, read));
  TENON_TRY(CheckName(naming.name));
  auto& [blueprint, signature] = prepared;

  const Spellings spellings;
  const std::optional<FixedPlan> plan = PlanAhead(blueprint, signature);
  PrintedProgram program =
      PrintProgram(blueprint, signature, plan ? &*plan : nullptr, spellings);
  // The machine that builds need have no GPU.
  const bool on_gpu = arguments.session.device != ir::kHostBackend;
  Algorithms algorithms;
  if (!on_gpu) {
    TENON_ASSIGN(algorithms,
                 plan ? TryOut(std::move(blueprint), plan, *pool)
                      : TryOutOpen(std::move(blueprint), signature, *pool));
  }
  const size_t bytes = program.weights.bytes().size();
  if (arguments.embed && bytes > kMostEmbeddedBytes) {
    return Unsupported(bytes,
                       " bytes of weights are more than a program can embed; ",
                       "use weights = \"file\" (--weights file)");
  }
  const uint64_t fingerprint = program.weights.Seal(program.code);
  return Write({naming, signature, spellings, program, algorithms, fingerprint,
                arguments.embed, on_gpu},
               read, arguments);
}

}  // namespace tenon::compile
