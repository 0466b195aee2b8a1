// Gathers the inputs of a run from files, and makes up the missing ones.

#ifndef TENON_TOOLS_CLI_INPUTS_H_
#define TENON_TOOLS_CLI_INPUTS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "tenon/tenon.h"

namespace tenon::cli {

struct InputFiles {
  std::vector<std::string> assignments;  // See InputReader.
  std::string archive;  // An .npz file, or empty. Assignments overrule it.
};

struct Inputs {
  static Result<Inputs> Read(const Session& session, const InputFiles& files);

  // Adds each required input that is missing, the same on every run. An open
  // dimension takes its size from `dims` or from a given input, or else is 1.
  Status MakeUpMissing(const Session& session,
                       std::map<std::string, int64_t> dims);

  bool IsMadeUp(const std::string& name) const;

  // A line for each.
  void Print() const;

  // Adds what was guessed to the error of a run.
  Status Explain(const Status& run) const;

  // Says so if a guess is one that no real input has, such as an image's width.
  void WarnOfAbsurdGuesses() const;

  // An open dimension that was taken as 1.
  struct Guess {
    std::string input;
    size_t axis;
    std::string name;  // May be empty.
  };

  std::vector<NamedValue> values;
  std::vector<std::string> made_up;
  std::vector<Guess> guesses;
};

// Both steps.
Result<Inputs> ReadOrMakeUpInputs(const Session& session,
                                  const InputFiles& files,
                                  const std::map<std::string, int64_t>& dims);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_INPUTS_H_
