// Loads the parts of a packed block, for one vector of a group's columns from
// `column` on.

#if defined(TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/convert/half-inl.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/quantized/code_groups.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::code_groups {

using WordTag = hn::RebindToSigned<FloatTag>;
using WordVector = hn::Vec<WordTag>;
inline constexpr int64_t kLanes = hn::MaxLanes(FloatTag());
static_assert(kGroupColumns % kLanes == 0);

HWY_INLINE FloatVector LoadScales(ElementType type, const std::byte* block,
                                  int64_t column) {
  if (type == ElementType::kBFloat16)
    return LoadWidened(reinterpret_cast<const BFloat16*>(block) + column);
  if (type == ElementType::kFloat16)
    return LoadWidened(reinterpret_cast<const Float16*>(block) + column);
  return hn::LoadU(FloatTag(), reinterpret_cast<const float*>(block) + column);
}

HWY_INLINE WordVector LoadZeroCodes(const std::byte* zeros, int64_t column) {
  return hn::PromoteTo(
      WordTag(), hn::LoadU(hn::Rebind<uint8_t, WordTag>(),
                           reinterpret_cast<const uint8_t*>(zeros) + column));
}

HWY_INLINE WordVector LoadWords(const std::byte* row, int64_t column) {
  return hn::LoadU(WordTag(), reinterpret_cast<const int32_t*>(row) + column);
}

}  // namespace tenon::cpu::HWY_NAMESPACE::code_groups
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_CODE_GROUPS_INL_H_
