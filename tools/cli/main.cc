#include "tools/cli/command.h"

int main(int argc, char** argv) { return tenon::cli::RunCommand(argc, argv); }
