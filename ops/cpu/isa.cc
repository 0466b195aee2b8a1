#include "ops/cpu/isa.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <optional>

namespace tenon::cpu {
namespace {

constexpr Isa kIsas[] = {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512};

constexpr int kNotChosen = -1;
std::atomic<int> active = kNotChosen;

std::string_view Variable() {
  const char* value = std::getenv("TENON_ISA");
  return value != nullptr ? value : "";
}

std::optional<Isa> Cap() {
  for (const Isa isa : kIsas) {
    if (Name(isa) == Variable()) return isa;
  }
  return std::nullopt;
}

}  // namespace

std::string_view Name(Isa isa) {
  constexpr std::string_view kNames[] = {"sse2", "avx2", "avx512"};
  return kNames[static_cast<int>(isa)];
}

std::span<const Isa> SupportedIsas() {
  size_t count = 1;
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v3")) count = 2;
  if (__builtin_cpu_supports("x86-64-v4")) count = 3;
#endif
  return {kIsas, count};
}

Isa ActiveIsa() {
  int isa = active.load(std::memory_order_relaxed);
  if (isa == kNotChosen) {
    const Isa widest = SupportedIsas().back();
    isa = static_cast<int>(std::min(widest, Cap().value_or(widest)));
    active.store(isa, std::memory_order_relaxed);
  }
  return static_cast<Isa>(isa);
}

bool HasVnni() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512vnni");
#else
  return false;
#endif
}

Status CheckIsaVariable() {
  if (Variable().empty() || Cap().has_value()) return Ok();
  return Invalid("TENON_ISA is \"", Variable(),
                 "\"; it must be sse2, avx2 or avx512");
}

void SetIsaForTesting(Isa isa) { active = static_cast<int>(isa); }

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
