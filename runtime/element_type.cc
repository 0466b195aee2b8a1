#include "runtime/element_type.h"

#include <iterator>

namespace tenon {
namespace {

enum Kind : uint8_t { kFloat, kInteger, kOther };

struct Traits {
  char name[16];
  uint8_t bits;
  Kind kind;
};

constexpr Traits kTraits[] = {
    {"undefined", 0, kOther},
    {"float32", 32, kFloat},
    {"uint8", 8, kInteger},
    {"int8", 8, kInteger},
    {"uint16", 16, kInteger},
    {"int16", 16, kInteger},
    {"int32", 32, kInteger},
    {"int64", 64, kInteger},
    {"string", 8 * sizeof(std::string_view), kOther},
    {"bool", 8, kOther},
    {"float16", 16, kFloat},
    {"float64", 64, kFloat},
    {"uint32", 32, kInteger},
    {"uint64", 64, kInteger},
    {"complex64", 64, kOther},
    {"complex128", 128, kOther},
    {"bfloat16", 16, kFloat},
    {"float8e4m3fn", 8, kFloat},
    {"float8e4m3fnuz", 8, kFloat},
    {"float8e5m2", 8, kFloat},
    {"float8e5m2fnuz", 8, kFloat},
    {"uint4", 4, kInteger},
    {"int4", 4, kInteger},
    {"float4e2m1", 4, kFloat},
    {"float8e8m0", 8, kFloat},
    {"uint2", 2, kInteger},
    {"int2", 2, kInteger},
    {"float6e2m3", 6, kFloat},
    {"float6e3m2", 6, kFloat},
};
static_assert(std::size(kTraits) == kLastElementType + 1);

const Traits& TraitsOf(ElementType type) {
  return kTraits[static_cast<size_t>(type)];
}

}  // namespace

std::string_view Name(ElementType type) { return TraitsOf(type).name; }

void AppendTo(std::string& out, ElementType type) { out += Name(type); }

size_t SizeOf(ElementType type) { return (BitsOf(type) + 7) / 8; }

int BitsOf(ElementType type) { return TraitsOf(type).bits; }

bool IsFloat(ElementType type) { return TraitsOf(type).kind == kFloat; }

bool IsInteger(ElementType type) { return TraitsOf(type).kind == kInteger; }

}  // namespace tenon
