// The JSON that the commands read and print. It is all in one file because the
// JSON library is slow to compile.

#ifndef TENON_TOOLS_CLI_JSON_H_
#define TENON_TOOLS_CLI_JSON_H_

#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/bench.h"
#include "tools/cli/compare_command.h"
#include "tools/cli/inspect.h"
#include "tools/cli/op_doc.h"
#include "tools/cli/profile.h"
#include "tools/cli/run.h"
#include "tools/cli/verify.h"

namespace tenon::cli {

OpDoc ParseOpDoc(std::string_view json);

void PrintJson(const OpDoc& doc);
void PrintJson(const std::vector<OpDoc>& docs);
void PrintJson(const std::vector<OutputReport>& outputs);
void PrintJson(const std::vector<CaseReport>& cases);
void PrintJson(const BenchReport& report);
void PrintJson(const Comparison& report);
void PrintJson(const ModelReport& report);
void PrintJson(const ProfileReport& report);

std::string ChromeTrace(const StepTimer& timer);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_JSON_H_
