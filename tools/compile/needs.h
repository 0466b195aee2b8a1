// What an engine must hold to load some models as the full engine does.

#ifndef TENON_TOOLS_COMPILE_NEEDS_H_
#define TENON_TOOLS_COMPILE_NEEDS_H_

#include <string>
#include <vector>

#include "runtime/base/status.h"

namespace tenon::compile {

struct NeedsArguments {
  std::vector<std::string> models;
  std::string file;
  bool allow_newer_opsets = false;
};

// Lists op classes and kernels, by their names in tenon::ops, one a line.
Status WriteNeeds(const NeedsArguments& arguments);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_NEEDS_H_
