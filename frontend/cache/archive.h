// Turns values into bytes and back, within one build.
//
// A type has one function for both directions, `Transfer(Archive&, T&)`, which
// passes its fields to the archive. It names them by a structured binding, so
// that it stops compiling when the type gains one.

#ifndef TENON_FRONTEND_CACHE_ARCHIVE_H_
#define TENON_FRONTEND_CACHE_ARCHIVE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"

namespace tenon::cache {

// What a model's tensors and operators refer to. See model_format.h.
class References;

class Archive {
 public:
  static Archive ToWrite(References* references = nullptr) {
    return {/*is_reading=*/false, {}, references};
  }
  static Archive ToRead(std::string_view bytes,
                        References* references = nullptr) {
    return {/*is_reading=*/true, bytes, references};
  }

  bool is_reading() const { return is_reading_; }
  References& references() const { return *references_; }

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (Transfer(*this, fields), ...);
  }

  void Bytes(void* data, size_t size);
  // The length of a list, each of whose items takes a byte or more.
  size_t Length(size_t length);

  // After a failure, all that is read is zero or empty.
  void Fail();
  bool has_failed() const { return has_failed_; }

  std::string TakeWritten() { return std::move(written_); }

 private:
  Archive(bool is_reading, std::string_view unread, References* references)
      : is_reading_(is_reading), unread_(unread), references_(references) {}

  bool is_reading_;
  bool has_failed_ = false;
  std::string_view unread_;
  std::string written_;
  References* references_;
};

template <typename T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <Number T>
void Transfer(Archive& archive, T& number) {
  archive.Bytes(&number, sizeof number);
}

template <Number T, size_t kCount>
void Transfer(Archive& archive, std::array<T, kCount>& numbers) {
  archive.Bytes(numbers.data(), sizeof numbers);
}

template <typename List>
void TransferList(Archive& archive, List& list) {
  list.resize(archive.Length(list.size()));
  if constexpr (Number<std::remove_reference_t<decltype(list[0])>>) {
    archive.Bytes(list.data(), list.size() * sizeof list[0]);
  } else {
    for (auto& item : list) archive(item);
  }
}

inline void Transfer(Archive& archive, std::string& text) {
  TransferList(archive, text);
}

template <typename T>
void Transfer(Archive& archive, std::vector<T>& list) {
  TransferList(archive, list);
}

template <typename T>
void Transfer(Archive& archive, SmallVector<T>& list) {
  TransferList(archive, list);
}

template <typename First, typename Second>
void Transfer(Archive& archive, std::pair<First, Second>& pair) {
  archive(pair.first, pair.second);
}

template <typename Key, typename Item>
void Transfer(Archive& archive, std::map<Key, Item>& map) {
  std::vector<std::pair<Key, Item>> pairs(map.begin(), map.end());
  archive(pairs);
  if (archive.is_reading()) map = {pairs.begin(), pairs.end()};
}

template <typename T>
void Transfer(Archive& archive, std::optional<T>& optional) {
  bool is_present = optional.has_value();
  archive(is_present);
  if (is_present) archive(optional ? *optional : optional.emplace());
}

inline void Transfer(Archive& /*archive*/, std::monostate& /*nothing*/) {}

template <typename... Kinds>
void Transfer(Archive& archive, std::variant<Kinds...>& variant) {
  auto index = static_cast<uint8_t>(variant.index());
  archive(index);
  if (index != variant.index()) {
    size_t each = 0;
    ((each++ == index ? void(variant.template emplace<Kinds>()) : void()), ...);
  }
  std::visit(archive, variant);
}

// For values without tensors or operators.
template <typename... Values>
std::string Encode(Values... values) {
  Archive archive = Archive::ToWrite();
  archive(values...);
  return archive.TakeWritten();
}

template <typename T>
Result<T> Decode(std::string_view bytes, References* references = nullptr) {
  Archive archive = Archive::ToRead(bytes, references);
  T value;
  archive(value);
  if (archive.has_failed()) return Invalid("the stored data is malformed");
  return value;
}

}  // namespace tenon::cache

#endif  // TENON_FRONTEND_CACHE_ARCHIVE_H_
