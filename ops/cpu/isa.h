// Which instruction set the Highway primitives use.

#ifndef TENON_OPS_CPU_ISA_H_
#define TENON_OPS_CPU_ISA_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/base/status.h"

namespace tenon::cpu {

enum class Isa : uint8_t { kBaseline, kAvx2, kAvx512 };

// The name that TENON_ISA uses: "sse2", "avx2" or "avx512".
std::string_view Name(Isa isa);

// What this machine can run, from the narrowest to the widest.
std::span<const Isa> SupportedIsas();

// The widest that the machine can run and the variable TENON_ISA allows.
Isa ActiveIsa();

// Whether the machine's AVX-512 has products of bytes.
bool HasVnni();

// An error if TENON_ISA is set to something that is not an instruction set.
Status CheckIsaVariable();

// Weights that were packed before a change must not be used after it.
void SetIsaForTesting(Isa isa);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ISA_H_
