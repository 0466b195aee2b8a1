// Prints a blueprint as the C++ that builds it again.

#ifndef TENON_TOOLS_COMPILE_PROGRAM_PRINTER_H_
#define TENON_TOOLS_COMPILE_PROGRAM_PRINTER_H_

#include <set>
#include <string>

#include "runtime/executor/blueprint.h"
#include "runtime/executor/signature.h"
#include "tools/compile/spelling.h"
#include "tools/compile/weights.h"

namespace tenon::compile {

struct PrintedProgram {
  // Within namespace tenon. It ends with `void BuildProgram(ProgramBuilder&)`.
  std::string code;
  std::set<const KernelDef*> kernels;
  std::set<std::string> headers;  // Of the operators that the code names.
  Weights weights;
};

PrintedProgram PrintProgram(const Blueprint& blueprint,
                            const Signature& signature,
                            const Spellings& spellings);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_PROGRAM_PRINTER_H_
