#include <tenon_re2/re2.h>

#include <optional>
#include <string>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/text/regex_full_match_op.h"
#include "runtime/platform/fork_guard.h"

namespace tenon::ops {

class RegexFullMatchCpu {
 public:
  Status Create(const Setup<RegexFullMatchOp>& setup) {
    const ForkGuard guard;
    regex_.emplace(RespellNamedGroups(setup.op.pattern), RE2::Quiet);
    if (regex_->ok()) return Ok();
    if (regex_->error_code() == RE2::ErrorInternal)
      return Unsupported(regex_->error());
    return Invalid("`pattern` is not in the syntax of RE2: ", regex_->error());
  }

  Status Run(const Call<RegexFullMatchOp>& call) const {
    // RE2 builds its automaton as it matches, under a lock.
    const ForkGuard guard;
    cpu::Map(
        call.in.x.data<std::string_view>(), call.out.y.mutable_data<bool>(),
        call.in.x.size(), call.pool,
        [&](std::string_view text) { return RE2::FullMatch(text, *regex_); });
    return Ok();
  }

 private:
  // Later releases of RE2 than Tenon's take (?<name>x) for (?P<name>x). Those
  // three characters open a group only where RE2 stumbles over them.
  static std::string RespellNamedGroups(std::string pattern) {
    // Each takes a compilation.
    int tries_left = 100;
    for (size_t at = pattern.find("(?<");
         at != pattern.npos && tries_left-- > 0;
         at = pattern.find("(?<", at + 1)) {
      const RE2 start(pattern.substr(0, at + 3), RE2::Quiet);
      if (start.error_code() != RE2::ErrorBadPerlOp) continue;
      if (pattern[at + 3] == '=' || pattern[at + 3] == '!') break;
      pattern.insert(at + 2, "P");
    }
    return pattern;
  }

  std::optional<RE2> regex_;
};

}  // namespace tenon::ops
