// The operators and kernels that a binary selected. Tables are generated
// constants: nothing registers itself, and the linker drops what none names.

#ifndef TENON_OPS_CORE_OP_TABLE_H_
#define TENON_OPS_CORE_OP_TABLE_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
    bool stays_narrow = false;
    size_t position = 0;
  } selector;
  // If not, floats of under 32 bits must be cast to float32 and back.
  bool takes_narrow_floats;
  std::span<const TypedKernel> kernels;
};

struct OpEntry {
  const OpDef* def;
  std::span<const KernelSet> backends;
  // Null unless a GEMM or a convolution can apply the operator itself.
  const ActivationDef* activation = nullptr;
};

// An operator that a table lacks, or holds only some kernels of.
struct MissingOp {
  std::string_view domain;
  std::string_view name;
  std::string_view label;  // Of the Bazel target that would add it.
};

class OpTable {
 public:
  // `entries` is sorted by domain and then by name.
  explicit constexpr OpTable(std::span<const OpEntry> entries,
                             std::span<const MissingOp> missing = {})
      : entries_(entries), missing_(missing) {}

  std::span<const OpEntry> entries() const { return entries_; }

  // These return null if there is none.
  const OpEntry* Find(std::string_view domain, std::string_view name) const;
  const KernelSet* Kernels(const OpDef& def, std::string_view backend) const;

  // The target that would add an operator or complete it. Empty if none would.
  std::string_view LabelToAdd(std::string_view domain,
                              std::string_view name) const;

 private:
  std::span<const OpEntry> entries_;
  std::span<const MissingOp> missing_;
};

// The last lines of an error, with each of the labels that is not empty.
std::string AdviseToAdd(std::vector<std::string_view> labels);

}  // namespace tenon

#endif  // TENON_OPS_CORE_OP_TABLE_H_
