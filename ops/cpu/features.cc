#include "ops/cpu/features.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "runtime/platform/process.h"

namespace tenon::cpu {
namespace {

using enum CpuFeature;

constexpr uint32_t kNotChosen = UINT32_MAX;
std::atomic<uint32_t> active = kNotChosen;
std::atomic<size_t> cache_bytes = 0;

#if defined(__aarch64__)
constexpr char kIsaNames[] = "neon, dotprod or i8mm";
#else
constexpr char kIsaNames[] = "sse2, avx2 or avx512";
#endif

// What TENON_ISA rules out. Nothing if it has no known value.
std::optional<CpuFeatures> Excluded() {
  const std::string_view isa = EnvironmentVariable("TENON_ISA");
#if defined(__aarch64__)
  if (isa == "neon") return CpuFeatures::Of({kDotProduct, kI8mm});
  if (isa == "dotprod") return CpuFeatures::Of({kI8mm});
  if (isa == "i8mm" || isa.empty()) return CpuFeatures();
#else
  if (isa == "sse2")
    return CpuFeatures::Of({kAvx2, kAvxVnni, kAvx512, kAvx512Vnni});
  if (isa == "avx2") return CpuFeatures::Of({kAvxVnni, kAvx512, kAvx512Vnni});
  if (isa == "avx512" || isa.empty()) return CpuFeatures();
#endif
  return std::nullopt;
}

}  // namespace

CpuFeatures ActiveFeatures() {
  uint32_t bits = active.load(std::memory_order_relaxed);
  if (bits == kNotChosen) {
    bits = DetectCpuFeatures().bits & ~Excluded().value_or(CpuFeatures()).bits;
    active.store(bits, std::memory_order_relaxed);
  }
  return {bits};
}

Status CheckIsaVariable() {
  if (Excluded()) return Ok();
  return Invalid("TENON_ISA is \"", EnvironmentVariable("TENON_ISA"),
                 "\"; it must be ", kIsaNames);
}

void SetFeaturesForTesting(CpuFeatures features) { active = features.bits; }

size_t CacheBytes() {
  constexpr size_t kLeast = 128 << 10, kMost = 512 << 10;
  size_t bytes = cache_bytes.load(std::memory_order_relaxed);
  if (bytes == 0) {
    bytes = L2CacheBytes();
    bytes = bytes == 0 ? kMost : std::clamp(bytes, kLeast, kMost);
    cache_bytes.store(bytes, std::memory_order_relaxed);
  }
  return bytes;
}

}  // namespace tenon::cpu

#ifndef NDEBUG
// Highway's assertions end here. Its own definition is in libhwy.so.
namespace hwy {
[[gnu::weak]] void Abort(const char* file, int line, const char* what, ...) {
  std::fprintf(stderr, "%s:%d: %s\n", file, line, what);
  std::abort();
}
}  // namespace hwy
#endif
