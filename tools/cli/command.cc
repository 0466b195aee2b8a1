// The `tenon` command: its options, and which function each subcommand calls.
// They are all in one file because CLI11 is slow to compile.

#include "tools/cli/command.h"

#include <CLI/CLI.hpp>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/base/text.h"
#include "tenon/tenon.h"
#include "tools/cli/bench.h"
#include "tools/cli/compare_command.h"
#include "tools/cli/console.h"
#include "tools/cli/inputs.h"
#include "tools/cli/inspect.h"
#include "tools/cli/op.h"
#include "tools/cli/profile.h"
#include "tools/cli/run.h"
#include "tools/cli/verify.h"
#include "tools/compile/compile.h"
#include "tools/compile/needs.h"

namespace tenon::cli {
namespace {

struct Command {
  const CLI::App* options;
  std::function<ExitStatus()> run;
};

// Drops leading zeros from `text`, for which CLI11 would read it as octal.
template <typename Number>
bool Parse(std::string& text, Number& number) {
  while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9')
    text.erase(0, 1);
  return !text.empty() && CLI::detail::lexical_cast(text, number);
}

template <typename Number>
CLI::Validator AtLeast(Number least) {
  return {[least](std::string& text) {
            Number number;
            if (Parse(text, number) && number >= least) {
              return std::string();
            }
            return StrCat("expected a ",
                          std::is_integral_v<Number> ? "whole " : "",
                          "number of at least ", least, ", got \"", text, "\"");
          },
          ""};
}

// An option that may be repeated, each time with one NAME=VALUE.
CLI::Option* AddAssignments(
    CLI::App& app, const std::string& option, const std::string& form,
    const std::string& help,
    const std::function<bool(const std::string&, const std::string&)>& assign) {
  const auto assign_all = [=](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const size_t equals = text.find('=');
      if (equals == 0 || equals == text.npos ||
          !assign(text.substr(0, equals), text.substr(equals + 1))) {
        throw CLI::ValidationError(
            StrCat("expected ", form, ", got \"", text, "\""));
      }
    }
  };
  return app
      .add_option_function<std::vector<std::string>>(option, assign_all, help)
      ->type_name(form);
}

void AddModel(CLI::App& app, std::string& model) {
  app.add_option("MODEL", model, "An .onnx file")->required()->type_name("");
}

void AddInputs(CLI::App& app, InputFiles& inputs) {
  const auto add = [&inputs](const std::string& name, const std::string& path) {
    inputs.assignments.push_back(StrCat(name, "=", path));
    return true;
  };
  // --input takes one word, or it would swallow a MODEL that follows it. The
  // words after it arrive as positional arguments.
  AddAssignments(app, "--input", "NAME=FILE",
                 "An input, from a .npy or .pb file", add)
      ->allow_extra_args(false);
  AddAssignments(app, "MORE", "NAME=FILE", "", add)->group("");
  app.add_option("--inputs", inputs.archive, "All inputs at once, by name")
      ->type_name("FILE.npz");
}

void AddGraphOptions(CLI::App& app, SessionOptions& options) {
  app.add_option("--device", options.device, "Where to run (default: cpu)")
      ->option_text("cpu|cuda")
      ->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_flag("--cpu-fallback", options.cpu_fallback,
               "Runs nodes that have no GPU kernel on the CPU");
  AddAssignments(app, "--dim", "NAME=N", "Fixes a named dimension",
                 [&options](const std::string& name, std::string text) {
                   int64_t& size = options.dims[name];
                   return Parse(text, size) && size >= 0;
                 })
      ->allow_extra_args(false);
  AddAssignments(app, "--limit", "NAME=N",
                 "Sets nesting, rank, nodes, constant_bytes, run_bytes or "
                 "run_milliseconds",
                 [&options](const std::string& name, std::string text) {
                   int64_t value = 0;
                   if (!Parse(text, value)) return false;
                   const Status set = SetLimit(options.limits, name, value);
                   if (!set.ok())
                     throw CLI::ValidationError(std::string(set.message()));
                   return true;
                 })
      ->allow_extra_args(false);
  app.add_flag_callback(
      "--no-optimize", [&options] { options.optimize = false; },
      "Keeps the graph as written, with no folding or fusion");
  app.add_flag("--allow-newer-opsets", options.allow_newer_opsets,
               "Reads an unknown opset as the newest known, at the risk of "
               "wrong results");
}

void AddSessionOptions(CLI::App& app, SessionOptions& options) {
  app.add_option("--threads", options.threads,
                 "Threads for one run (default: all that are available)")
      ->type_name("N")
      ->transform(AtLeast(0));
  app.add_flag("--tf32", options.tf32,
               "Lets the GPU round the factors of float32 products");
  app.add_option("--weight-cache", options.weight_cache,
                 "Keeps the packed weights there, for later loads to map")
      ->type_name("DIR");
  AddGraphOptions(app, options);
}

void AddJson(CLI::App& app, bool& json) {
  app.add_flag("--json", json, "Prints JSON");
}

Command AddRun(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "run", "Runs a model once and summarises each output");
  const auto arguments = std::make_shared<RunArguments>();
  AddModel(app, arguments->model);
  AddInputs(app, arguments->inputs);
  app.add_flag("--random", arguments->random, "Makes up the missing inputs");
  app.add_option("--output", arguments->session.extra_outputs,
                 "Also gives this value from inside the graph")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_option("--output-dir", arguments->report.output_dir,
                 "Saves each output there as NAME.npy")
      ->type_name("DIR");
  app.add_option("--top", arguments->report.top, "Lists the largest entries")
      ->type_name("K")
      ->transform(AtLeast(1));
  AddSessionOptions(app, arguments->session);
  AddJson(app, arguments->json);
  app.footer(R"(Examples:
  tenon run digits.onnx --input image=seven.npy --top 3
  tenon run encoder.onnx --random --dim batch=2 --output-dir out)");
  return {&app, [arguments] { return Report(Run(*arguments)); }};
}

Command AddVerify(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "verify", "Runs folders of ONNX test data and compares the outputs");
  const auto arguments = std::make_shared<VerifyArguments>();
  app.add_option("CASE_DIR", arguments->folders,
                 "Holds model.onnx and test_data_set_N folders")
      ->required()
      ->type_name("");
  app.add_option("--rtol", arguments->options.rtol,
                 "Relative tolerance (default: from data.json, or 1e-3)")
      ->transform(AtLeast(0.0));
  app.add_option("--atol", arguments->options.atol,
                 "Absolute tolerance (default: from data.json, or 1e-7)")
      ->transform(AtLeast(0.0));
  AddSessionOptions(app, arguments->options.session);
  AddJson(app, arguments->json);
  app.footer(R"(Examples:
  tenon verify data/node/test_conv*
  tenon verify resnet50 --atol 1e-5)");
  return {&app,
          [arguments] { return Verify(*arguments) ? kSuccess : kFailure; }};
}

Command AddBench(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "bench", "Measures load time, latency and peak memory");
  const auto arguments = std::make_shared<BenchArguments>();
  AddModel(app, arguments->model);
  AddInputs(app, arguments->inputs);
  app.add_option("--runs", arguments->runs,
                 "Timed runs (default: two seconds' worth, at least 10)")
      ->type_name("N")
      ->transform(AtLeast(1));
  AddSessionOptions(app, arguments->session);
  AddJson(app, arguments->json);
  app.footer(
      R"(Missing inputs are made up. An open dimension is 1 unless --dim sets it.

Examples:
  tenon bench resnet50.onnx --threads 1
  tenon bench encoder.onnx --dim sequence_length=128 --json)");
  return {&app, [arguments] { return Report(Bench(*arguments)); }};
}

Command AddProfile(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "profile", "Shows where the time goes, by operator and by node");
  const auto arguments = std::make_shared<ProfileArguments>();
  AddModel(app, arguments->model);
  AddInputs(app, arguments->inputs);
  app.add_option("--runs", arguments->runs, "Timed runs (default: 10)")
      ->type_name("N")
      ->transform(AtLeast(1));
  app.add_option("--trace", arguments->trace,
                 "Writes the last run as a Chrome trace")
      ->type_name("FILE");
  AddSessionOptions(app, arguments->session);
  AddJson(app, arguments->json);
  app.footer(
      R"(Missing inputs are made up. An open dimension is 1 unless --dim sets it.

Examples:
  tenon profile resnet50.onnx --threads 1
  tenon profile encoder.onnx --dim sequence_length=128 --trace trace.json)");
  return {&app, [arguments] { return Report(Profile(*arguments)); }};
}

Command AddCompare(CLI::App& parent, const char* python) {
  CLI::App& app = *parent.add_subcommand(
      "compare", "Runs a model beside a reference, and finds where they part");
  const auto arguments = std::make_shared<CompareArguments>();
  arguments->python = python;
  AddModel(app, arguments->model);
  AddInputs(app, arguments->inputs);
  app.add_option("--against", arguments->against,
                 "The reference (default: Tenon without optimisation)")
      ->option_text("unoptimized|onnxruntime")
      ->check(CLI::IsMember({"unoptimized", "onnxruntime"}));
  app.add_option("--rtol", arguments->rtol,
                 "Relative tolerance (default: 1e-3, or 2^-5 in 16 bits)")
      ->transform(AtLeast(0.0));
  app.add_option("--runs", arguments->runs, "Timed runs (default: 5)")
      ->type_name("N")
      ->transform(AtLeast(1));
  AddSessionOptions(app, arguments->session);
  AddJson(app, arguments->json);
  app.footer(
      R"(Missing inputs are made up. An open dimension is 1 unless --dim sets it.

Examples:
  tenon compare resnet50.onnx
  tenon compare encoder.onnx --inputs captured/encoder.npz --against onnxruntime)");
  return {&app, [arguments] { return CompareModel(*arguments); }};
}

Command AddInspect(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "inspect", "Shows a model's inputs, outputs, operators and shapes");
  const auto arguments = std::make_shared<InspectArguments>();
  AddModel(app, arguments->model);
  app.add_flag("--optimized", arguments->optimized,
               "Shows the graph that runs");
  app.add_option("--dot", arguments->dot, "Draws the graph for Graphviz")
      ->type_name("FILE");
  AddGraphOptions(app, arguments->session);
  AddJson(app, arguments->json);
  app.footer(R"(Examples:
  tenon inspect encoder.onnx --dim batch=1
  tenon inspect encoder.onnx --device cuda
  tenon inspect resnet50.onnx --optimized --dot resnet50.dot)");
  return {&app, [arguments] { return Report(Inspect(*arguments)); }};
}

Command AddOp(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "op", "Shows an operator, or what changed between two opsets");
  const auto arguments = std::make_shared<OpArguments>();
  auto* name =
      app.add_option("NAME", arguments->name, "An operator")->type_name("");
  auto* list = app.add_flag("--list", "Lists all operators")->excludes(name);
  auto* opset = app.add_option("--opset", arguments->opset, "As of this opset")
                    ->type_name("N")
                    ->transform(AtLeast(1));
  auto* diff = app.add_option("--diff", arguments->diff,
                              "What changed between two opsets")
                   ->option_text("A B")
                   ->expected(2)
                   ->allow_extra_args(false)
                   ->transform(AtLeast(1))
                   ->excludes(list, opset);
  app.add_option("--model", arguments->model,
                 "With --diff, only the operators that it uses")
      ->option_text("MODEL")
      ->needs(diff)
      ->excludes(name);
  AddJson(app, arguments->json);
  app.callback([=] {
    if (!*name && !*list && !*diff)
      throw CLI::RequiredError("NAME, --list or --diff");
  });
  app.footer(R"(Examples:
  tenon op Softmax --opset 11
  tenon op --diff 11 17 --model encoder.onnx)");
  return {&app, [arguments] { return Report(ShowOps(*arguments)); }};
}

Command AddCompile(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand(
      "compile",
      "Writes a model as C++, with its weights and a list of kernels");
  const auto arguments = std::make_shared<compile::Arguments>();
  AddModel(app, arguments->model);
  app.add_option("--out", arguments->folder, "Where the files go")
      ->type_name("DIR")
      ->required();
  app.add_option("--name", arguments->naming.name,
                 "Names the files and the namespace (default: as MODEL)")
      ->type_name("NAME");
  app.add_option_function<std::string>(
         "--weights",
         [=](const std::string& way) { arguments->embed = way == "embed"; },
         "How the program gets them (default: embed)")
      ->option_text("embed|file")
      ->check(CLI::IsMember({"embed", "file"}));
  app.add_option("--include-prefix", arguments->naming.include_prefix)
      ->group("");
  app.add_option("--header-prefix", arguments->naming.header_prefix)->group("");
  app.add_option("--depfile", arguments->depfile)->group("");
  AddGraphOptions(app, arguments->session);
  app.footer(
      R"(tenon_model in Bazel and tenon_add_model in CMake call this, and build the result.

Examples:
  tenon compile digits.onnx --out generated --dim batch=1)");
  return {&app, [arguments] { return Report(compile::Compile(*arguments)); }};
}

// Only tenon_runtime calls this.
Command AddNeeds(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand("needs")->group("");
  const auto arguments = std::make_shared<compile::NeedsArguments>();
  app.add_option("MODEL", arguments->models);
  app.add_option("--out", arguments->file)->required();
  app.add_flag("--allow-newer-opsets", arguments->allow_newer_opsets);
  return {&app,
          [arguments] { return Report(compile::WriteNeeds(*arguments)); }};
}

ExitStatus Main(int argc, char** argv, const char* python) {
  CLI::App app("Runs ONNX models.", "tenon");
  app.get_formatter()->enable_footer_formatting(false);
  app.require_subcommand(0, 1);
  app.footer(R"(Examples:
  tenon run digits.onnx --input image=seven.npy --top 3
  tenon run --help)");
  const Command commands[] = {
      AddRun(app),     AddVerify(app),          AddBench(app),
      AddProfile(app), AddCompare(app, python), AddInspect(app),
      AddOp(app),      AddCompile(app),         AddNeeds(app)};
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    PrintError(StrCat(Escaped(error.what()), "; see `tenon ",
                      chosen.empty() ? "" : chosen[0]->get_name() + " ",
                      "--help`"));
    return kWrongUsage;
  }
  if (Report(ReturnToUsersFolder()) != kSuccess) return kFailure;
  for (const Command& command : commands) {
    if (command.options->parsed()) return command.run();
  }
  PrintError("a command is required");
  std::fputs(app.help().c_str(), stderr);
  return kWrongUsage;
}

}  // namespace

int RunCommand(int argc, char** argv, const char* python) {
  try {
    return Finish(Main(argc, argv, python));
  } catch (const std::bad_alloc&) {
    return Report(Status::NoMemoryLeft());
  } catch (const std::exception& error) {
    PrintError(error.what());
    return kFailure;
  }
}

}  // namespace tenon::cli
