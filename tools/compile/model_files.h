// The text files of a compiled model.

#ifndef TENON_TOOLS_COMPILE_MODEL_FILES_H_
#define TENON_TOOLS_COMPILE_MODEL_FILES_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "runtime/executor/signature.h"
#include "tools/compile/program_printer.h"
#include "tools/compile/spelling.h"

namespace tenon::compile {

struct Naming {
  std::string name;
  // What goes before a file's name to include it, such as "examples/digits/".
  std::string include_prefix;
  // The same for Tenon's own headers.
  std::string header_prefix;
};

// The optional algorithms that a program links. Nothing stands for all.
using Algorithms = std::optional<std::set<std::string_view>>;

struct ModelFiles {
  std::string Header() const;
  std::string Source() const;
  std::string Main() const;
  // One line a kernel: its operator, its element type or "any", and its symbol.
  std::string KernelList() const;

  const Naming& naming;
  const Signature& signature;
  const Spellings& spellings;
  const PrintedProgram& program;
  const Algorithms& algorithms;
  uint64_t fingerprint;
  bool embed;
  bool on_gpu;
};

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_MODEL_FILES_H_
