// Builds messages from parts, without iostreams or a formatting library.
//
// A type becomes printable by declaring `void AppendTo(std::string&, const T&)`
// in its own namespace.

#ifndef TENON_RUNTIME_BASE_TEXT_H_
#define TENON_RUNTIME_BASE_TEXT_H_

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tenon {

void AppendTo(std::string& out, std::string_view text);
void AppendTo(std::string& out, double number);
void AppendTo(std::string& out, int64_t number);
void AppendTo(std::string& out, uint64_t number);
// Prints as [2,3].
void AppendTo(std::string& out, std::span<const int64_t> numbers);

template <std::integral T>
void AppendTo(std::string& out, T number) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  AppendTo(out, static_cast<Wide>(number));
}

// Refers to any printable value. Erasing the type keeps the code at each place
// that reports an error down to a few stores and one call.
class Printable {
 public:
  template <typename T>
  Printable(const T& value)
      : value_(&value), print_([](std::string& out, const void* erased) {
          AppendTo(out, *static_cast<const T*>(erased));
        }) {}

  Printable(const char* text) : value_(text), print_(PrintLiteral) {}

  bool is_literal() const { return print_ == PrintLiteral; }

  void PrintTo(std::string& out) const { print_(out, value_); }

 private:
  static void PrintLiteral(std::string& out, const void* text);

  const void* value_;
  void (*print_)(std::string&, const void*);
};

std::string Concatenate(std::initializer_list<Printable> parts);

// With an escape such as \n or \x1b for all that a terminal would act on, and
// for bytes that are not UTF-8. Escaping twice changes nothing more.
std::string Escaped(std::string_view text);
// The same for each part but the string literals, since any other may hold a
// name from a model.
std::string ConcatenateEscaped(std::initializer_list<Printable> parts);

template <typename... Parts>
std::string StrCat(const Parts&... parts) {
  return Concatenate({Printable(parts)...});
}

template <typename... Parts>
std::string EscapedCat(const Parts&... parts) {
  return ConcatenateEscaped({Printable(parts)...});
}

template <typename Range>
std::string StrJoin(const Range& items, std::string_view separator) {
  std::string out;
  std::string_view before;
  for (const auto& item : items) {
    out += before;
    AppendTo(out, item);
    before = separator;
  }
  return out;
}

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_TEXT_H_
