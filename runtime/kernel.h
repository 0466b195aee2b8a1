// The interface between the executor and a kernel, on any device. Kernels are
// written against its typed form, in ops/core/kernel.h.
//
//   Create   once. The result belongs to the program and never changes.
//   Reshape  when an input's shape changes, or a value that decides a shape.
//            The result belongs to one context.
//   Run      computes, and allocates nothing.

#ifndef TENON_RUNTIME_KERNEL_H_
#define TENON_RUNTIME_KERNEL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/relation.h"
#include "runtime/thread_pool.h"
#include "runtime/value.h"

namespace tenon {

// A set of inputs by position.
struct InputSet {
  constexpr bool has(size_t index) const {
    return index < 32 && (bits >> index & 1U) != 0;
  }
  constexpr void add(size_t index) { bits |= index < 32 ? 1U << index : 0; }

  uint32_t bits = 0;
};

// What the executor knows of an operator.
struct Behavior {
  Relation relation = nullptr;
  // Inputs whose contents the relation reads. They stay on the host.
  InputSet decides_shape;
  // Other inputs that a kernel on any device reads on the host.
  InputSet on_host;
  // Inputs of which only the shape is read.
  InputSet shape_only;
  // Inputs that the first output may overwrite, if it has their type and size.
  InputSet reusable;
  // Inputs that the outputs continue, in order: those after the first, unless
  // the first input is one. A pair of one shape may share the caller's memory.
  InputSet cache;
  // The output is the first input's memory under another shape.
  bool view = false;
  // The data decides the outputs' sizes, so Run allocates and assigns them.
  // This also holds for any step that has a sequence, map or optional as an
  // operand.
  bool sizes_outputs = false;
  // Equal inputs need not give equal outputs.
  bool random = false;
};

// With the constants themselves, all that decides what their packed form holds.
struct PackFormat {
  std::string_view name;
  int64_t parameters[3] = {};
};

// Packs the weights of a whole program, each once.
class WeightPacker {
 public:
  // What `pack` returns, or what it returned for the same sources and format.
  // Sources are constant, or null.
  virtual Result<Buffer> Pack(Operands<const Fact> sources,
                              const PackFormat& format,
                              FunctionRef<Result<Buffer>()> pack) = 0;

 protected:
  ~WeightPacker() = default;
};

struct KernelSetup {
  // Says that the kernel keeps all that it needs of a constant input. Reshape
  // and Run then see only its type and shape, and its memory is freed unless
  // another step needs it.
  void MarkPacked(const Fact& input) const;

  // Packs constant inputs into `bytes` of host memory, and marks them. Kernels
  // that ask for the same get one buffer, and `fill` is called once.
  Result<Buffer> Pack(const SmallVector<const Fact*>& sources,
                      const PackFormat& format, uint64_t bytes,
                      FunctionRef<void(std::byte*)> fill) const;

  // The same, where `pack` finds the memory itself, on any device.
  Result<Buffer> Pack(const SmallVector<const Fact*>& sources,
                      const PackFormat& format,
                      FunctionRef<Result<Buffer>()> pack) const;

  // The types of the inputs, and the contents, on the host, of constant ones.
  Operands<const Fact> inputs;
  const Device& device;
  ThreadPool& pool;
  // Of host memory for weights.
  const Allocator& allocator;
  WeightPacker& packer;
  InputSet& packed;
};

// What only the context that is running a kernel can do for it.
class KernelServices {
 public:
  // Runs a subprogram. Its outputs may share memory with `inputs`.
  virtual Status RunBody(Body body, std::span<const Value> inputs,
                         std::vector<Value>& outputs) = 0;

  // A copy of `text` that lasts until the run ends, to be a tensor's element.
  virtual std::string_view KeepString(std::string_view text) = 0;

  // The tensor itself if it is on `device`, and otherwise a copy that is.
  virtual Result<Tensor> MoveTo(const Device& device, const Tensor& tensor) = 0;

 protected:
  ~KernelServices() = default;
};

// In Reshape, operands have their shapes but no contents, except for constants
// and inputs that decide a shape. Neither stage is called when all outputs are
// known to be empty.
struct KernelCall {
  Operands<const Value> inputs;
  Operands<Value> outputs;
  const Device& device;
  Stream& stream;
  ThreadPool& pool;
  KernelServices& services;
  // In Run, the bytes that Reshape asked for, on `device`.
  std::byte* scratch = nullptr;
};

// What Reshape leaves for Run.
struct KernelPlan {
  virtual ~KernelPlan() = default;

  size_t scratch_bytes = 0;
};

class Kernel {
 public:
  virtual ~Kernel() = default;

  // `plan` holds the last plan that this kernel made for the context, or null.
  virtual Status Reshape(const KernelCall& call,
                         std::unique_ptr<KernelPlan>& plan) const = 0;
  virtual Status Run(const KernelCall& call, const KernelPlan* plan) const = 0;
};

// One (operator, backend, element type). Each is a constant of its own, so that
// the linker keeps only those that a table names.
struct KernelDef {
  const Behavior* behavior;
  // Null for a view. `op` outlives the kernel.
  Result<std::unique_ptr<Kernel>> (*create)(const void* op, KernelSetup& setup);
};

}  // namespace tenon

#endif  // TENON_RUNTIME_KERNEL_H_
