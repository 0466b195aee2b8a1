// The operators of the engine in this program: all of them in //:engine, and a
// selection in a tenon_runtime. The definitions are generated.

#ifndef TENON_OPS_CORE_LINKED_OPS_H_
#define TENON_OPS_CORE_LINKED_OPS_H_

#include <span>
#include <string_view>

#include "ops/core/op_table.h"

namespace tenon {

OpTable LinkedOps();

// One JSON object an operator: its documentation, and how C++ spells it. Only
// the command line calls this, so other programs do not hold the text.
std::span<const std::string_view> LinkedOpDescriptions();

// Whether the table's CUDA kernels can run. If not, they only say where nodes
// would.
bool HasLinkedGpu();
Result<const Device*> OpenLinkedGpu(bool tf32);

}  // namespace tenon

#endif  // TENON_OPS_CORE_LINKED_OPS_H_
