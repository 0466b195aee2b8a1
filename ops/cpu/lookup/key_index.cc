#include "ops/cpu/lookup/key_index.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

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
    } else {
      numbers_[NumberAt(keys, i)] = i;
    }
  }
}

int64_t KeyIndex::Find(const Tensor& tensor, int64_t i) const {
  if (tensor.type() != ElementType::kString) return Find(NumberAt(tensor, i));
  const auto found = strings_.find(tensor.data<std::string_view>()[i]);
  return found == strings_.end() ? kAbsent : found->second;
}

int64_t KeyIndex::Find(int64_t integer) const {
  const auto found = numbers_.find(integer);
  return found == numbers_.end() ? kAbsent : found->second;
}

void KeyIndex::Translate(const Tensor& input, const Tensor& values,
                         const Tensor& fallback, Tensor& output,
                         ThreadPool& pool) const {
  const size_t size = SizeOf(output.type());
  pool.ForEachRange(
      input.size(), GrainFor(kCost), [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
          const int64_t at = Find(input, i);
          std::memcpy(output.mutable_raw() + i * size,
                      at == kAbsent ? fallback.raw() : values.raw() + at * size,
                      size);
        }
      });
}

}  // namespace tenon::cpu
