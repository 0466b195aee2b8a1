// The `tenon` command, for its own program and for the Python package.

#ifndef TENON_TOOLS_CLI_COMMAND_H_
#define TENON_TOOLS_CLI_COMMAND_H_

namespace tenon::cli {

// Returns the exit status. `python` is the interpreter that has the package.
int RunCommand(int argc, char** argv, const char* python = "");

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_COMMAND_H_
