#include "tools/cli/progress.h"

#include <unistd.h>

#include <cstdio>

#include "runtime/base/text.h"

namespace tenon::cli {

Progress::~Progress() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::Advance(int64_t total) {
  ++done_;
  if (Clock::now() < due_) return;
  due_ = Clock::now() + std::chrono::milliseconds(200);
  shown_ = isatty(STDERR_FILENO) != 0;
  if (shown_)
    std::fputs(
        StrCat("\r", done_, total > 0 ? StrCat(" of ", total) : "", " done")
            .c_str(),
        stderr);
}

}  // namespace tenon::cli
