// Runs a folder in the layout of ONNX's backend tests:
//
//   model.onnx
//   data.json                     optional, with "rtol" and "atol"
//   test_data_set_N/input_K.pb
//   test_data_set_N/output_K.pb

#ifndef TENON_TOOLS_CLI_TEST_CASE_H_
#define TENON_TOOLS_CLI_TEST_CASE_H_

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "tenon/tenon.h"

namespace tenon::cli {

struct CaseOptions {
  SessionOptions session;
  // Unset, they come from data.json, or else are those of Tolerance.
  std::optional<double> rtol;
  std::optional<double> atol;
};

// Succeeds if there is a data set and every data set gives its outputs. The
// session's warnings go to `warnings`, if that is not null.
Status VerifyCase(const std::string& folder, const CaseOptions& options = {},
                  std::vector<std::string>* warnings = nullptr);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_TEST_CASE_H_
