// A model as `tenon compile` prints it: some tables, and one block of weights.

#ifndef TENON_RUNTIME_COMPILED_COMPILED_PROGRAM_H_
#define TENON_RUNTIME_COMPILED_COMPILED_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/compiled/model.h"
#include "runtime/compiled/program_tables.h"
#include "runtime/compiled/weight_reader.h"
#include "runtime/executor/signature.h"
#include "runtime/thread_pool.h"

// Marks generated code, which is long and takes no time to speak of. It
// compiles several times faster unoptimised.
#if defined(__clang__) && !defined(__OPTIMIZE_SIZE__)
#define TENON_GLUE [[clang::optnone]]
#else
#define TENON_GLUE
#endif

namespace tenon {

// The start of the weights. The program knows where all else lies in them.
struct WeightsHeader {
  char magic[8] = {'T', 'e', 'n', 'o', 'n', 'W', 't', 's'};
  // A hash of the program and of the weights that were compiled together.
  uint64_t fingerprint = 0;
};

// Any number of threads may run it at once.
class LoadedProgram {
 public:
  virtual ~LoadedProgram() = default;

  virtual const Signature& signature() const = 0;
  // The signature has bound or checked `arguments`.
  virtual Result<std::vector<Value>> Run(std::span<const Value> arguments) = 0;
};

struct CompiledProgram {
  using Loaded = Result<std::unique_ptr<LoadedProgram>>;

  Loaded Load(const ModelOptions& options) const {
    return load(*this, options);
  }

  std::string_view name;
  const printed::ProgramTables* tables;
  uint64_t fingerprint;
  uint64_t weight_bytes;
  const std::byte* weights;  // Null if they are in the file NAME.weights.
  // One of each pair below, so that a program links only that.
  Loaded (*load)(const CompiledProgram&, const ModelOptions&);
  Loaded (*start)(const CompiledProgram&, WeightReader&, const ModelOptions&);
  Result<const Device*> (*open_gpu)(bool tf32) = nullptr;  // Null for the CPU.
};

CompiledProgram::Loaded LoadEmbedded(const CompiledProgram& program,
                                     const ModelOptions& options);
CompiledProgram::Loaded LoadFromFile(const CompiledProgram& program,
                                     const ModelOptions& options);

// The engine's own executor, which infers shapes and plans memory in a run.
CompiledProgram::Loaded StartWithOpenShapes(const CompiledProgram& program,
                                            WeightReader& weights,
                                            const ModelOptions& options);
// For tables that give every slot its shape and its place.
CompiledProgram::Loaded StartWithFixedShapes(const CompiledProgram& program,
                                             WeightReader& weights,
                                             const ModelOptions& options);

}  // namespace tenon

#endif  // TENON_RUNTIME_COMPILED_COMPILED_PROGRAM_H_
