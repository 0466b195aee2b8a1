#include "tools/cli/contender.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "runtime/base/text.h"
#include "tools/cli/npy.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {

namespace {

constexpr int kTimedRuns = 5;

bool Succeeds(pid_t child) {
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

Result<Usage> MeasureHere(BenchArguments arguments) {
  arguments.runs = arguments.runs.value_or(kTimedRuns);
  TENON_ASSIGN(const int64_t before, MemoryBytes("VmRSS:"));
  TENON_ASSIGN(const BenchReport report, TimeModel(arguments, /*warns=*/false));
  TENON_ASSIGN(const int64_t peak, MemoryBytes("VmHWM:"));
  return Usage{report.load_ms, report.median_ms, peak - before};
}

std::optional<Usage> MeasureInChild(const BenchArguments& arguments) {
  int ends[2];
  if (pipe(ends) != 0) return std::nullopt;
  const pid_t child = fork();
  Usage usage;
  if (child == 0) {
    const Result<Usage> measured = MeasureHere(arguments);
    _exit(measured.ok() && write(ends[1], &*measured, sizeof usage) > 0 ? 0
                                                                        : 1);
  }
  const bool has_usage =
      Succeeds(child) && read(ends[0], &usage, sizeof usage) == sizeof usage;
  for (const int end : ends) close(end);
  return has_usage ? std::optional(usage) : std::nullopt;
}

class OnTenon final : public Contender {
 public:
  explicit OnTenon(const BenchArguments& arguments)
      : arguments_(arguments), usage_(MeasureInChild(arguments)) {}

  Result<ValuesByName> Run(
      const std::vector<NamedValue>& inputs,
      const std::vector<std::string>& inner) const override {
    SessionOptions options = arguments_.session;
    options.extra_outputs = inner;
    // Each choice of values would leave an entry that no one loads again.
    options.weight_cache.clear();
    TENON_ASSIGN(const Session session,
                 Session::Load(arguments_.model, options));
    TENON_ASSIGN(const auto outputs, session.Run(inputs));
    ValuesByName values;
    for (size_t i = 0; i < outputs.size(); ++i)
      values[session.outputs()[i].name] = outputs[i];
    return values;
  }

  Result<Usage> Measure(
      const std::vector<NamedValue>& /*inputs*/) const override {
    if (usage_) return *usage_;
    return Internal("the process that timed Tenon failed");
  }

 private:
  BenchArguments arguments_;
  std::optional<Usage> usage_;
};

class TemporaryFolder {
 public:
  TemporaryFolder() = default;
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
  }

  Status Create() {
    std::string path = std::filesystem::temp_directory_path() / "tenon-XXXXXX";
    if (mkdtemp(path.data()) == nullptr)
      return IoError("cannot create ", path, ": ", std::strerror(errno));
    path_ = path;
    return Ok();
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// tenon/_peer.py describes the files that go to and fro.
class OnOnnxRuntime final : public Contender {
 public:
  OnOnnxRuntime(BenchArguments arguments, std::string python)
      : arguments_(std::move(arguments)), python_(std::move(python)) {}

  Result<ValuesByName> Run(
      const std::vector<NamedValue>& inputs,
      const std::vector<std::string>& inner) const override {
    TemporaryFolder folder;
    TENON_TRY(Ask(folder, inputs, inner, /*timed_runs=*/0));
    std::ifstream names(folder.path() + "/outputs");
    ValuesByName values;
    int index = 0;
    for (std::string name; std::getline(names, name, '\0'); ++index) {
      TENON_ASSIGN(values[name],
                   ReadNpy(StrCat(folder.path(), "/output", index, ".npy")));
    }
    return values;
  }

  Result<Usage> Measure(const std::vector<NamedValue>& inputs) const override {
    TemporaryFolder folder;
    TENON_TRY(Ask(folder, inputs, {}, arguments_.runs.value_or(kTimedRuns)));
    std::ifstream file(folder.path() + "/usage");
    Usage usage;
    if (file >> usage.load_ms >> usage.median_ms >> usage.memory_bytes)
      return usage;
    return IoError("cannot read the times of ONNX Runtime");
  }

 private:
  Status Ask(TemporaryFolder& folder, const std::vector<NamedValue>& inputs,
             const std::vector<std::string>& inner, int timed_runs) const {
    TENON_TRY(folder.Create());
    std::string input_names, inner_names;
    int index = 0;
    for (const auto& [name, value] : inputs) {
      if (!value.is_tensor())
        return Unsupported(
            "input \"", name,
            "\" is not a tensor, and only those go to ONNX Runtime");
      TENON_TRY(WriteNpy(StrCat(folder.path(), "/input", index++, ".npy"),
                         value.tensor()));
      input_names += name + '\0';
    }
    for (const std::string& name : inner) inner_names += name + '\0';
    TENON_TRY(WriteFile(folder.path() + "/inputs", {input_names}));
    TENON_TRY(WriteFile(folder.path() + "/inner", {inner_names}));

    std::vector<std::string> words = {
        python_,           "-m",          "tenon._peer",
        arguments_.model,  folder.path(), StrCat(arguments_.session.threads),
        StrCat(timed_runs)};
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    pid_t child = 0;
    if (posix_spawn(&child, argv[0], nullptr, nullptr, argv.data(), environ) ==
            0 &&
        Succeeds(child))
      return Ok();
    return Unsupported("ONNX Runtime did not run the model");
  }

  BenchArguments arguments_;
  std::string python_;
};

}  // namespace

std::unique_ptr<Contender> TenonContender(const BenchArguments& arguments) {
  return std::make_unique<OnTenon>(arguments);
}

std::unique_ptr<Contender> OnnxRuntimeContender(const BenchArguments& arguments,
                                                const std::string& python) {
  return std::make_unique<OnOnnxRuntime>(arguments, python);
}

}  // namespace tenon::cli
