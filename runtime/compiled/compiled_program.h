// A model as `tenon compile` prints it: code that builds a blueprint, and one
// block of weights.

#ifndef TENON_RUNTIME_COMPILED_COMPILED_PROGRAM_H_
#define TENON_RUNTIME_COMPILED_COMPILED_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "runtime/compiled/model.h"
#include "runtime/compiled/program_builder.h"
#include "runtime/executor/executable.h"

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

struct CompiledProgram {
  Result<std::unique_ptr<Executable>> Load(const ModelOptions& options) const {
    return load(*this, options);
  }

  std::string_view name;
  void (*build)(ProgramBuilder& program);
  uint64_t fingerprint;
  size_t weight_bytes;
  const std::byte* weights;  // Null if they are in the file NAME.weights.
  // One of the two below, so that a program links only that.
  Result<std::unique_ptr<Executable>> (*load)(const CompiledProgram&,
                                              const ModelOptions&);
  Result<const Device*> (*open_gpu)(bool tf32) = nullptr;  // Null for the CPU.
};

Result<std::unique_ptr<Executable>> LoadEmbedded(const CompiledProgram& program,
                                                 const ModelOptions& options);
Result<std::unique_ptr<Executable>> LoadFromFile(const CompiledProgram& program,
                                                 const ModelOptions& options);

}  // namespace tenon

#endif  // TENON_RUNTIME_COMPILED_COMPILED_PROGRAM_H_
