#include "tools/compile/weights.h"

#include <cstring>
#include <functional>

#include "runtime/base/shape.h"

namespace tenon::compile {
namespace {

constexpr std::hash<std::string_view> kHash;

}  // namespace

size_t Weights::Add(const Tensor& tensor) {
  if (tensor.type() == ElementType::kString)
    return Add(tensor.values<std::string_view>());
  return Add(std::span(tensor.raw(), tensor.bytes()));
}

size_t Weights::Add(std::span<const std::string_view> strings) {
  std::string packed;
  for (const std::string_view text : strings) {
    const uint64_t length = text.size();
    packed.append(reinterpret_cast<const char*>(&length), sizeof length);
  }
  for (const std::string_view text : strings) packed += text;
  return Add(std::as_bytes(std::span(packed)));
}

size_t Weights::Add(std::span<const std::byte> bytes) {
  const std::string_view item(reinterpret_cast<const char*>(bytes.data()),
                              bytes.size());
  size_t& offset = offset_by_hash_[kHash(item)];
  if (offset != 0 && bytes_.compare(offset, item.size(), item) == 0)
    return offset;
  offset = RoundUp(bytes_.size(), item.size() < kWeightsAlignment
                                      ? sizeof(uint64_t)
                                      : kWeightsAlignment);
  bytes_.resize(offset);
  bytes_ += item;
  return offset;
}

uint64_t Weights::Seal(std::string_view program) {
  const WeightsHeader header{.fingerprint =
                                 kHash(StrCat(program, kHash(bytes_)))};
  std::memcpy(bytes_.data(), &header, sizeof header);
  return header.fingerprint;
}

}  // namespace tenon::compile
