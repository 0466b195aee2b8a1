#include "runtime/compiled/compiled_program.h"

#include <cstring>
#include <span>
#include <string>

#include "runtime/platform/input_file.h"
#include "runtime/platform/process.h"

namespace tenon {
namespace {

Status CheckWeights(const CompiledProgram& program, const WeightsHeader& found,
                    size_t bytes) {
  if (std::memcmp(found.magic, WeightsHeader().magic, sizeof found.magic) != 0)
    return Invalid("it is not a file of Tenon's weights");
  if (found.fingerprint != program.fingerprint) {
    return Invalid("these weights are from another build; use the ",
                   program.name, ".weights that was built with this program");
  }
  if (bytes != program.weight_bytes) {
    return Invalid("it is damaged: it has ", bytes, " bytes, and should have ",
                   program.weight_bytes);
  }
  return Ok();
}

}  // namespace

CompiledProgram::Loaded LoadEmbedded(const CompiledProgram& program,
                                     const ModelOptions& options) {
  if (!options.weights.empty()) {
    return Invalid(program.name,
                   " has its weights embedded, and reads no file");
  }
  WeightReader weights(program.weights);
  return program.start(program, weights, options);
}

CompiledProgram::Loaded LoadFromFile(const CompiledProgram& program,
                                     const ModelOptions& options) {
  std::string path = options.weights;
  if (path.empty()) {
    const std::optional<std::string> folder = ProgramFolder();
    if (!folder)
      return IoError(
          "cannot tell where this program is; name the weights file");
    path = StrCat(*folder, program.name, ".weights");
  }
  TENON_ASSIGN(const InputFile file, InputFile::Open(path));
  WeightsHeader header{.magic = {}};
  if (file.size() >= sizeof header)
    TENON_TRY(file.ReadInto(std::as_writable_bytes(std::span(&header, 1)), 0));
  TENON_TRY(CheckWeights(program, header, file.size()).At(path));
  WeightReader weights(file);
  return program.start(program, weights, options);
}

}  // namespace tenon
