#include "tools/compile/identifiers.h"

#include <map>
#include <set>

#include "runtime/base/text.h"

namespace tenon::compile {
namespace {

// Keywords, the macros that are in lower case, and namespaces in use.
constexpr std::string_view kReserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch"
    " char class co_await co_return co_yield compl concept const const_cast"
    " consteval constexpr constinit continue decltype default delete do double"
    " dynamic_cast else enum explicit export extern false float for friend goto"
    " if inline int long mutable namespace new noexcept not not_eq nullptr"
    " operator or or_eq private protected public register reinterpret_cast"
    " requires return short signed sizeof static static_assert static_cast"
    " struct switch template this thread_local throw true try typedef typeid"
    " typename typeof union unsigned using virtual void volatile while xor"
    " xor_eq errno linux math_errhandling stderr stdin stdout unix std tenon ";

bool IsUpper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool IsLower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace

std::string Identifier(std::string_view name, std::string_view kind) {
  std::string words;
  char last = 0;
  for (const char letter : name) {
    if (IsUpper(letter) || IsLower(letter) || IsDigit(letter)) {
      const bool in_word =
          IsUpper(last) || IsDigit(last) || (IsLower(last) && !IsUpper(letter));
      if (!in_word && !words.empty()) words += '_';
      words += IsUpper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    last = letter;
  }
  if (words.empty()) return std::string(kind);
  if (IsDigit(words[0])) return StrCat(kind, "_", words);
  const bool is_reserved =
      words.ends_with("_t") ||
      kReserved.find(StrCat(" ", words, " ")) != kReserved.npos;
  return is_reserved ? words + "_" : words;
}

std::vector<std::string> DistinctIdentifiers(std::span<const ValueInfo> infos,
                                             std::string_view kind) {
  std::vector<std::string> identifiers(infos.size());
  std::set<std::string> taken;
  std::map<std::string, int> last_numbers;
  for (const bool only_unchanged : {true, false}) {
    for (size_t i = 0; i < infos.size(); ++i) {
      const std::string stem = Identifier(infos[i].name, kind);
      if (!identifiers[i].empty() || (only_unchanged && stem != infos[i].name))
        continue;
      identifiers[i] = stem;
      int& number = last_numbers.try_emplace(stem, 1).first->second;
      while (!taken.insert(identifiers[i]).second) {
        identifiers[i] = StrCat(stem, stem.ends_with('_') ? "" : "_", ++number);
      }
    }
  }
  return identifiers;
}

}  // namespace tenon::compile
