#include <tenon_re2/re2.h>
#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/text/tokenizer_op.h"
#include "runtime/base/utf8.h"
#include "runtime/memory_budget.h"
#include "runtime/platform/fork_guard.h"

namespace tenon::ops {

class TokenizerCpu {
 public:
  Status Create(const Setup<TokenizerOp>& setup) {
    const TokenizerOp& op = setup.op;
    least_characters_ = op.mincharnum;
    matches_tokens_ = op.separators.empty();
    const std::vector<std::string> patterns =
        matches_tokens_ ? std::vector{op.tokenexp.value_or("")} : op.separators;
    if (patterns.size() == 1 && patterns[0] == (matches_tokens_ ? "." : "")) {
      return op.mincharnum == 1 ? Ok()
                                : Invalid("no single character has ",
                                          op.mincharnum, " characters");
    }
    const ForkGuard guard;
    RE2::Options options(RE2::Quiet);
    options.set_longest_match(true);
    for (const std::string& pattern : patterns) {
      const RE2& regex = regexes_.emplace_back(pattern, options);
      if (regex.error_code() == RE2::ErrorInternal)
        return Unsupported(regex.error());
      if (!regex.ok())
        return Invalid("\"", pattern,
                       "\" is not in the syntax of RE2: ", regex.error());
    }
    return Ok();
  }

  Status Run(const Call<TokenizerOp>& call) const {
    std::vector<Tokens> rows;
    MemoryBudget::Claim claim;
    uint64_t bytes = 0;
    int64_t width = 0;
    for (const std::string_view text : call.in.x.values<std::string_view>()) {
      if (!FromUtf8(text))
        return Invalid("string ", rows.size(), " is not UTF-8");
      const Tokens& row = rows.emplace_back(Tokenize(text));
      TENON_TRY(
          claim.RaiseTo(bytes += sizeof row + row.size() * sizeof row[0]));
      width = std::max<int64_t>(width, std::ssize(row));
    }

    const bool marks = call.op.mark && width > 0;
    if (marks) width += 2;
    Shape shape = call.in.x.shape();
    shape.push_back(width);
    TENON_ASSIGN(Tensor y, Tensor::Allocate(ElementType::kString, shape));
    auto* next = y.mutable_data<std::string_view>();
    for (const Tokens& row : rows) {
      auto* const end = next + width;
      if (marks) *next++ = "\2";
      next = std::ranges::copy(row, next).out;
      if (marks) *next++ = "\3";
      next = std::ranges::fill(next, end, std::string_view(call.op.pad_value));
    }
    call.out.y = y;
    return Ok();
  }

 private:
  using Tokens = std::vector<std::string_view>;

  struct Match {
    size_t begin;
    size_t end;
  };

  Tokens Tokenize(std::string_view text) const {
    Tokens tokens;
    if (regexes_.empty()) {
      while (!text.empty()) tokens.push_back(TakeCharacter(text).bytes);
      return tokens;
    }
    // RE2 builds its automaton as it matches, under a lock.
    const ForkGuard guard;
    if (matches_tokens_) {
      AddMatches(text, regexes_.front(), tokens);
      return tokens;
    }
    tokens = {text};
    for (const RE2& separator : regexes_) {
      for (const std::string_view piece : std::exchange(tokens, {}))
        AddPiecesBetween(piece, separator, tokens);
    }
    return tokens;
  }

  void AddMatches(std::string_view text, const RE2& regex,
                  Tokens& tokens) const {
    for (size_t at = 0; const auto match = Find(text, at, regex);) {
      const bool is_token =
          Add(text.substr(match->begin, match->end - match->begin), tokens);
      at = is_token ? match->end : AfterCharacter(text, match->begin);
    }
  }

  void AddPiecesBetween(std::string_view text, const RE2& separator,
                        Tokens& tokens) const {
    size_t at = 0;
    while (const auto match = Find(text, at, separator)) {
      Add(text.substr(at, match->begin - at), tokens);
      at = match->end > match->begin ? match->end
                                     : AfterCharacter(text, match->begin);
    }
    if (at < text.size()) Add(text.substr(at), tokens);
  }

  // Unless it is too short.
  bool Add(std::string_view token, Tokens& tokens) const {
    int64_t characters = 0;
    for (std::string_view rest = token;
         !rest.empty() && characters < least_characters_; ++characters)
      TakeCharacter(rest);
    if (characters < least_characters_) return false;
    tokens.push_back(token);
    return true;
  }

  static std::optional<Match> Find(std::string_view text, size_t from,
                                   const RE2& regex) {
    tenon_re2::StringPiece found;
    if (from > text.size() ||
        !regex.Match(text, from, text.size(), RE2::UNANCHORED, &found, 1))
      return std::nullopt;
    const size_t begin = found.data() - text.data();
    return Match{begin, begin + found.size()};
  }

  static size_t AfterCharacter(std::string_view text, size_t at) {
    return at + (at < text.size() ? FirstCharacter(text.substr(at)).bytes.size()
                                  : 1);
  }

  std::list<RE2> regexes_;  // With none, each character is a token.
  bool matches_tokens_ = false;
  int64_t least_characters_ = 1;
};

}  // namespace tenon::ops
