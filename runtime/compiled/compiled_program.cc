#include "runtime/compiled/compiled_program.h"

#include <unistd.h>

#include <climits>
#include <cstring>
#include <span>
#include <string>
#include <utility>

#include "runtime/mapped_file.h"

namespace tenon {
namespace {

// With its last slash.
Result<std::string> FolderOfThisProgram() {
  char path[PATH_MAX];
  const ssize_t size = readlink("/proc/self/exe", path, sizeof path);
  if (size < 0) {
    return IoError("cannot tell where this program is; name the weights file");
  }
  return std::string(path, std::string_view(path, size).rfind('/') + 1);
}

Status CheckWeights(const CompiledProgram& program,
                    std::span<const std::byte> bytes) {
  const WeightsHeader expected{.fingerprint = program.fingerprint};
  if (bytes.size() < sizeof expected ||
      std::memcmp(bytes.data(), expected.magic, sizeof expected.magic) != 0) {
    return Invalid("it is not a file of Tenon's weights");
  }
  if (std::memcmp(bytes.data(), &expected, sizeof expected) != 0) {
    return Invalid("these weights are from another build; use the ",
                   program.name, ".weights that was built with this program");
  }
  if (bytes.size() != program.weight_bytes) {
    return Invalid("it is damaged: it has ", bytes.size(),
                   " bytes, and should have ", program.weight_bytes);
  }
  return Ok();
}

Result<std::unique_ptr<Executable>> Start(const CompiledProgram& program,
                                          ProgramBuilder builder,
                                          const ModelOptions& options) {
  const Device* device = &Host();
  if (program.open_gpu != nullptr) {
    TENON_ASSIGN(device, program.open_gpu(options.tf32));
  }
  TENON_ASSIGN(std::unique_ptr<ThreadPool> pool, StartThreads(options.threads));
  program.build(builder);
  return std::move(builder).Finish(*device, std::move(pool));
}

}  // namespace

Result<std::unique_ptr<Executable>> CompiledProgram::Load(
    const ModelOptions& options) const {
  std::string path = options.weights;
  if (weights != nullptr) {
    if (!path.empty()) {
      return Invalid(name, " has its weights embedded, and reads no file");
    }
    return Start(*this, ProgramBuilder(weights), options);
  }
  if (path.empty()) {
    TENON_ASSIGN(const std::string folder, FolderOfThisProgram());
    path = StrCat(folder, name, ".weights");
  }
  TENON_ASSIGN(const MappedFile file, MappedFile::Open(path));
  TENON_TRY(CheckWeights(*this, file.bytes()).At(path));
  return Start(*this, ProgramBuilder(file), options);
}

}  // namespace tenon
