// Prints a blueprint as the tables of runtime/compiled/program_tables.h.

#ifndef TENON_TOOLS_COMPILE_PROGRAM_PRINTER_H_
#define TENON_TOOLS_COMPILE_PROGRAM_PRINTER_H_

#include <set>
#include <string>

#include "runtime/executor/blueprint.h"
#include "runtime/executor/signature.h"
#include "tools/compile/fixed_plan.h"
#include "tools/compile/spelling.h"
#include "tools/compile/weights.h"

namespace tenon::compile {

struct PrintedProgram {
  // What the code calls a kernel, in its operator's namespace.
  std::string SymbolOf(const KernelSpelling& kernel) const {
    return is_fixed ? kernel.symbol + "Factory" : kernel.symbol;
  }

  bool is_fixed = false;
  // Within namespace tenon. It ends with `ProgramTables kTables`.
  std::string code;
  std::set<const KernelDef*> kernels;
  std::set<std::string> headers;  // Of the operators that the code names.
  Weights weights;
};

// `plan` may be null.
PrintedProgram PrintProgram(const Blueprint& blueprint,
                            const Signature& signature, const FixedPlan* plan,
                            const Spellings& spellings);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_PROGRAM_PRINTER_H_
