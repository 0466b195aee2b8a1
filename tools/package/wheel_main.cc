// The `tenon` command inside the wheel's extension, so that the engine is there
// only once.

#include "tools/cli/command.h"

extern "C" [[gnu::visibility("default")]] int TenonMain(int argc, char** argv,
                                                        const char* python) {
  return tenon::cli::RunCommand(argc, argv, python);
}
