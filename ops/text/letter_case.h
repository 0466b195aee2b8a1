// Changes the case of UTF-8 text by Unicode's one-to-one mappings, which come
// from the C library's C.UTF-8. The process's own locale plays no part.

#ifndef TENON_OPS_TEXT_LETTER_CASE_H_
#define TENON_OPS_TEXT_LETTER_CASE_H_

#include <clocale>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "runtime/base/status.h"

namespace tenon::ops {

enum class LetterCase : uint8_t {
  kLower,
  kUpper,
  kFolded,  // One form for all texts that differ only in case.
};

class CaseMapper {
 public:
  // Of a locale such as tr_TR.UTF-8, only the language matters.
  explicit CaseMapper(std::string_view locale = "");

  // Overwrites `result`. Bytes that are not UTF-8 pass unchanged.
  Status Map(std::string_view text, LetterCase to, std::string& result) const;

 private:
  struct FreeLocale {
    void operator()(locale_t locale) const;
  };

  char32_t Lower(char32_t code) const;
  char32_t Upper(char32_t code) const;

  // Null if the system lacks it, which matters only beyond ASCII.
  std::unique_ptr<std::remove_pointer_t<locale_t>, FreeLocale> unicode_;
  // Turkish and Azeri pair i with İ, and ı with I.
  bool keeps_dots_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TEXT_LETTER_CASE_H_
