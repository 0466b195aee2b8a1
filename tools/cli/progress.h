// A count on standard error, for work that has gone on for a while. It shows
// only on a terminal, and is wiped when the work ends.

#ifndef TENON_TOOLS_CLI_PROGRESS_H_
#define TENON_TOOLS_CLI_PROGRESS_H_

#include <chrono>
#include <cstdint>

namespace tenon::cli {

class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  int64_t done() const { return done_; }

  // One more of `total` is done. That is 0 if it is not known.
  void Advance(int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
  int64_t done_ = 0;
  bool shown_ = false;
};

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_PROGRESS_H_
