#include "ops/cpu/lookup/key_index.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "ops/cpu/elementwise/element_size.h"

namespace tenon::cpu {
namespace {

int64_t CanonicalBits(double number) {
  if (std::isnan(number)) number = std::numeric_limits<double>::quiet_NaN();
  return number == 0 ? 0 : std::bit_cast<int64_t>(number);
}

int64_t NumberAt(const Tensor& tensor, int64_t i) {
  switch (tensor.type()) {
    case ElementType::kFloat32:
      return CanonicalBits(tensor.data<float>()[i]);
    case ElementType::kFloat64:
      return CanonicalBits(tensor.data<double>()[i]);
    case ElementType::kInt16:
      return tensor.data<int16_t>()[i];
    case ElementType::kInt32:
      return tensor.data<int32_t>()[i];
    default:
      return tensor.data<int64_t>()[i];
  }
}

}  // namespace

KeyIndex::KeyIndex(const Tensor& keys) {
  for (int64_t i = 0; i < keys.size(); ++i) {
    if (keys.type() == ElementType::kString) {
      strings_[keys.data<std::string_view>()[i]] = i;
    } else if (const uint64_t key = NumberAt(keys, i);
               key < 4 * static_cast<uint64_t>(keys.size())) {
      table_.resize(4 * keys.size(), kAbsent);
      table_[key] = i;
    } else {
      numbers_[key] = i;
    }
  }
}

int64_t KeyIndex::Find(const Tensor& tensor, int64_t i) const {
  if (tensor.type() != ElementType::kString) return Find(NumberAt(tensor, i));
  const auto found = strings_.find(tensor.data<std::string_view>()[i]);
  return found == strings_.end() ? kAbsent : found->second;
}

int64_t KeyIndex::Find(int64_t integer) const {
  if (static_cast<uint64_t>(integer) < table_.size()) return table_[integer];
  const auto found = numbers_.find(integer);
  return found == numbers_.end() ? kAbsent : found->second;
}

void KeyIndex::Translate(const Tensor& input, const Tensor& values,
                         const Tensor& fallback, Tensor& output,
                         ThreadPool& pool) const {
  const std::byte *const found = values.raw(), *const other = fallback.raw();
  std::byte* const target = output.mutable_raw();
  pool.ForEachRange(
      input.size(), GrainFor(kCost), [&](int64_t begin, int64_t end) {
        WithElementSize(SizeOf(output.type()), [&](auto size) {
          for (int64_t i = begin; i < end; ++i) {
            const int64_t at = Find(input, i);
            std::memcpy(target + i * size,
                        at == kAbsent ? other : found + at * size, size);
          }
        });
      });
}

}  // namespace tenon::cpu
