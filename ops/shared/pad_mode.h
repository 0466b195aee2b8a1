// How the margins of a padded array are filled.

#ifndef TENON_OPS_SHARED_PAD_MODE_H_
#define TENON_OPS_SHARED_PAD_MODE_H_

#include <cstdint>

namespace tenon {

// What follows `a b c` in the margin.
enum class PadMode : uint8_t {
  kConstant,  // v v v v
  kReflect,   // b a b c
  kEdge,      // c c c c
  kWrap,      // a b c a
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_PAD_MODE_H_
