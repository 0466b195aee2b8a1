// `tenon compile`: writes a model as C++.

#ifndef TENON_TOOLS_COMPILE_COMPILE_H_
#define TENON_TOOLS_COMPILE_COMPILE_H_

#include <string>

#include "runtime/base/status.h"
#include "tenon/tenon.h"
#include "tools/compile/model_files.h"

namespace tenon::compile {

struct Arguments {
  std::string model;
  SessionOptions session;
  std::string folder;
  Naming naming;
  bool embed = true;
  std::string depfile;  // Empty for none.
};

// Writes NAME.h, NAME.gen.cc, NAME_run.gen.cc, NAME.weights and NAME.kernels.
Status Compile(const Arguments& arguments);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_COMPILE_H_
