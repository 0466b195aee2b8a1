// `tenon verify`: runs folders of test data and says which pass.

#ifndef TENON_TOOLS_CLI_VERIFY_H_
#define TENON_TOOLS_CLI_VERIFY_H_

#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "tools/cli/test_case.h"

namespace tenon::cli {

struct VerifyArguments {
  std::vector<std::string> folders;
  CaseOptions options;
  bool json = false;
};

struct CaseReport {
  std::string name;
  Status status;
};

// Whether every case passed.
bool Verify(const VerifyArguments& arguments);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_VERIFY_H_
