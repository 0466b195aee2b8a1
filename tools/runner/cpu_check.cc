// Stops a program that was built for a newer CPU with a message, before it
// meets an instruction that it cannot run.

#include <unistd.h>

#include <cstdio>

#if defined(__AVX2__)

namespace {

[[gnu::constructor(102), gnu::target("arch=x86-64")]] void CheckCpu() {
#if defined(__AVX512F__)
  if (__builtin_cpu_supports("x86-64-v4")) return;
  std::fputs("error: this program needs a CPU with AVX-512\n", stderr);
#else
  if (__builtin_cpu_supports("x86-64-v3")) return;
  std::fputs("error: this program needs a CPU with AVX2 and FMA\n", stderr);
#endif
  _exit(1);
}

}  // namespace

#endif
