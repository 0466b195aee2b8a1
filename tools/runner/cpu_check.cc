// Stops a program that was built for a newer CPU with a message, before it
// meets an instruction that it cannot run.

#if defined(__AVX2__)

#include <cpuid.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>

namespace {

#if defined(__AVX512F__)
constexpr char kMessage[] = "error: this program needs a CPU with AVX-512\n";
constexpr uint32_t kExtensions =
    bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
constexpr uint32_t kRegisters = 0xE6;  // That the system saves, as in XCR0.
#else
constexpr char kMessage[] =
    "error: this program needs a CPU with AVX2 and FMA\n";
constexpr uint32_t kExtensions = bit_AVX2 | bit_BMI2;
constexpr uint32_t kRegisters = 0x6;
#endif

// __builtin_cpu_supports would take 6 KB.
[[gnu::constructor(101), gnu::target("arch=x86-64")]] void CheckCpu() {
  uint32_t a, b, c, d;
  __cpuid(1, a, b, c, d);
  // Every CPU with these two has the leaf 7.
  if ((c & bit_FMA) != 0 && (c & bit_OSXSAVE) != 0) {
    __cpuid_count(7, 0, a, b, c, d);
    asm volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((b & kExtensions) == kExtensions && (a & kRegisters) == kRegisters)
      return;
  }
  std::fputs(kMessage, stderr);
  _exit(1);
}

}  // namespace

#endif
