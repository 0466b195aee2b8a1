#include "ops/text/letter_case.h"

#include <cwctype>

#include "runtime/base/utf8.h"
#include "runtime/platform/fork_guard.h"

namespace tenon::ops {
namespace {

constexpr char32_t kLastAscii = 0x7F;

bool IsTurkic(std::string_view locale) {
  const std::string_view language =
      locale.substr(0, locale.find_first_of("_-."));
  return language == "tr" || language == "az";
}

// The C library has one lock for making and freeing locales.
locale_t OpenUnicodeLocale() {
  const ForkGuard guard;
  return newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
}

}  // namespace

CaseMapper::CaseMapper(std::string_view locale)
    : unicode_(OpenUnicodeLocale()), keeps_dots_(IsTurkic(locale)) {}

void CaseMapper::FreeLocale::operator()(locale_t locale) const {
  const ForkGuard guard;
  freelocale(locale);
}

char32_t CaseMapper::Lower(char32_t code) const {
  if (code > kLastAscii) return towlower_l(code, unicode_.get());
  if (code == U'I' && keeps_dots_) return U'ı';
  return code >= U'A' && code <= U'Z' ? code - U'A' + U'a' : code;
}

char32_t CaseMapper::Upper(char32_t code) const {
  if (code > kLastAscii) return towupper_l(code, unicode_.get());
  if (code == U'i' && keeps_dots_) return U'İ';
  return code >= U'a' && code <= U'z' ? code - U'a' + U'A' : code;
}

Status CaseMapper::Map(std::string_view text, LetterCase to,
                       std::string& result) const {
  result.clear();
  while (!text.empty()) {
    const auto [code, bytes, is_valid] = TakeCharacter(text);
    if (unicode_ == nullptr && (code > kLastAscii || keeps_dots_)) {
      return Unsupported(
          "changing case beyond ASCII needs the locale C.UTF-8, which this "
          "system lacks");
    }
    // Folding goes up and then down, which unites σ and ς.
    char32_t mapped = code;
    if (to != LetterCase::kLower) mapped = Upper(mapped);
    if (to != LetterCase::kUpper) mapped = Lower(mapped);
    if (mapped == code) {
      result += bytes;
    } else {
      AppendUtf8(result, mapped);
    }
  }
  return Ok();
}

}  // namespace tenon::ops
