// The program NAME_run of a tenon_model.

#ifndef TENON_TOOLS_RUNNER_RUNNER_H_
#define TENON_TOOLS_RUNNER_RUNNER_H_

#include "runtime/compiled/compiled_program.h"

namespace tenon::cli {

// Returns the exit status.
int RunProgram(const CompiledProgram& program, int argc, char** argv);

// The same, and smaller, if every input and output is a tensor of a plain type,
// as tools/cli/npy.h calls them.
int RunPlainProgram(const CompiledProgram& program, int argc, char** argv);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_RUNNER_RUNNER_H_
