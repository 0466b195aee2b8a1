// The operators and kernels that a binary selected. Tables are generated
// constants: nothing registers itself, and the linker drops what none names.

#ifndef TENON_OPS_CORE_OP_TABLE_H_
#define TENON_OPS_CORE_OP_TABLE_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "ops/core/op.h"
#include "ops/core/schema.h"
#include "runtime/kernel.h"

namespace tenon {

// The backend of kernels that only copy, and so run on any device.
inline constexpr std::string_view kPortable = "portable";

struct TypedKernel {
  ElementType type;  // Undefined if it serves all.
  const KernelDef* kernel;
};

// An operator's kernels for one backend.
struct KernelSet {
  // Null if there is none.
  const KernelDef* For(ElementType type) const;

  std::string_view backend;
  // The operand whose element type picks the kernel.
  struct {
    bool is_output = false;
    size_t position = 0;
  } selector;
  // If not, floats of under 32 bits must be cast to float32 and back.
  bool takes_narrow_floats;
  std::span<const TypedKernel> kernels;
};

struct OpEntry {
  const OpDef* def;
  std::span<const KernelSet> backends;
};

class OpTable {
 public:
  // `entries` is sorted by domain and then by name.
  explicit constexpr OpTable(std::span<const OpEntry> entries)
      : entries_(entries) {}

  std::span<const OpEntry> entries() const { return entries_; }

  // These return null if there is none.
  const OpEntry* Find(std::string_view domain, std::string_view name) const;
  const KernelSet* Kernels(const OpDef& def, std::string_view backend) const;

  // Lets an optional pass skip a rewrite whose result could not run.
  template <OpClass O>
  bool Runs(std::string_view backend) const {
    return Kernels(O::kDef, backend) != nullptr;
  }

 private:
  std::span<const OpEntry> entries_;
};

}  // namespace tenon

#endif  // TENON_OPS_CORE_OP_TABLE_H_
