#include "tools/cli/npy_header.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "runtime/base/text.h"

namespace tenon::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kDataAlignment = 64;

// The dictionary counts a U array's width in UTF-32 characters.
size_t BytesPerCount(char kind) { return kind == 'U' ? 4 : 1; }

bool Take(std::string_view& text, std::string_view token) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (!text.starts_with(token)) return false;
  text.remove_prefix(token.size());
  return true;
}

// Of 18 digits at most, which cannot overflow.
bool TakeNumber(std::string_view& text, int64_t& number) {
  Take(text, "");
  const size_t digits =
      std::min(text.find_first_not_of("0123456789"), text.size());
  if (digits == 0 || digits > 18) return false;
  number = 0;
  for (size_t i = 0; i < digits; ++i) number = number * 10 + (text[i] - '0');
  text.remove_prefix(digits);
  return true;
}

bool TakeQuote(std::string_view& text) {
  return Take(text, "'") || Take(text, "\"");
}

// The rest of the dictionary from the value of `key` on, or nothing.
std::string_view ValueOf(std::string_view dictionary, std::string_view key) {
  const size_t at = dictionary.find(key);
  if (at == dictionary.npos) return {};
  std::string_view rest = dictionary.substr(at + key.size());
  return TakeQuote(rest) && Take(rest, ":") ? rest : std::string_view();
}

Status Malformed(std::string_view key) {
  return Invalid("the .npy header has no valid \"", key, "\"");
}

Status ParseType(std::string_view text, NpyHeader& header) {
  if (Take(text, "[")) return Unsupported("a structured array is not a tensor");
  if (!TakeQuote(text) || text.size() < 2) return Malformed("descr");
  header.big_endian = text[0] == '>';
  header.kind = text[1];
  if (header.kind == 'O') {
    return Unsupported("it holds pickled Python objects; save strings with ",
                       "array.astype(str)");
  }
  text.remove_prefix(2);
  int64_t count = 0;
  if (!TakeNumber(text, count)) return Malformed("descr");
  header.item_bytes = count * BytesPerCount(header.kind);
  return Ok();
}

Status ParseShape(std::string_view text, Shape& shape) {
  if (!Take(text, "(")) return Malformed("shape");
  while (!Take(text, ")")) {
    if (Take(text, "-")) return Invalid("its shape has a negative extent");
    int64_t extent = 0;
    if (!TakeNumber(text, extent)) return Malformed("shape");
    shape.push_back(extent);
    Take(text, "L");  // As Python 2 wrote a long.
    Take(text, ",");
  }
  return Ok();
}

Result<std::string_view> TakeDictionary(std::string_view& file) {
  if (file.starts_with("PK")) {
    return Invalid("it is an .npz archive; save each array with numpy.save");
  }
  if (!file.starts_with(kMagic)) return Invalid("it is not a .npy file");
  const Status truncated = Invalid("the .npy header is truncated");
  const size_t length_at = kMagic.size() + 2;
  if (file.size() < length_at + sizeof(uint32_t)) return truncated;
  const int version = file[kMagic.size()];
  if (version < 1 || version > 3) {
    return Unsupported(".npy format version ", version, " is unknown");
  }
  const size_t length_bytes = version == 1 ? 2 : 4;
  size_t length = 0;
  std::memcpy(&length, file.data() + length_at, length_bytes);
  file.remove_prefix(length_at + length_bytes);
  if (file.size() < length) return truncated;
  const std::string_view dictionary = file.substr(0, length);
  file.remove_prefix(length);
  return dictionary;
}

}  // namespace

Result<NpyHeader> TakeNpyHeader(std::string_view& file) {
  TENON_ASSIGN(const std::string_view dictionary, TakeDictionary(file));
  NpyHeader header;
  TENON_TRY(ParseType(ValueOf(dictionary, "descr"), header));
  TENON_TRY(ParseShape(ValueOf(dictionary, "shape"), header.shape));
  std::string_view order = ValueOf(dictionary, "fortran_order");
  header.fortran_order = Take(order, "True");
  if (!header.fortran_order && !Take(order, "False")) {
    return Malformed("fortran_order");
  }
  return header;
}

std::string FormatNpyHeader(const NpyHeader& header) {
  const std::string dictionary =
      StrCat("{'descr': '", header.big_endian ? ">" : "<",
             std::string_view(&header.kind, 1),
             header.item_bytes / BytesPerCount(header.kind),
             "', 'fortran_order': ", header.fortran_order ? "True" : "False",
             ", 'shape': (", StrJoin(header.shape, ", "),
             header.shape.size() == 1 ? ",)}" : ")}");
  const size_t before = kMagic.size() + 2 + sizeof(uint16_t);
  const size_t total = RoundUp(before + dictionary.size() + 1, kDataAlignment);
  const char version_and_length[] = {1, 0, static_cast<char>(total - before),
                                     static_cast<char>((total - before) >> 8)};
  std::string text =
      StrCat(kMagic, std::string_view(version_and_length, 4), dictionary);
  while (text.size() + 1 < total) text += ' ';
  text += '\n';
  return text;
}

}  // namespace tenon::cli
