// What the code that `tenon compile` prints calls, one call for each constant
// and step. The calls take light arguments and are out of line, since a model
// makes thousands.

#ifndef TENON_RUNTIME_COMPILED_PROGRAM_BUILDER_H_
#define TENON_RUNTIME_COMPILED_PROGRAM_BUILDER_H_

#include <cmath>  // IWYU pragma: export
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/executor/blueprint.h"
#include "runtime/executor/executable.h"
#include "runtime/executor/signature.h"
#include "runtime/platform/input_file.h"

namespace tenon {

class ProgramBuilder {
 public:
  template <typename T>
  using List = std::initializer_list<T>;

  struct TypedSlot {
    SlotId id;
    ValueType type;
  };

  struct Extent {
    int64_t size = -1;  // Negative if it is open.
    std::string_view name;
  };

  // Weights that last as long as the process are used where they are.
  explicit ProgramBuilder(const std::byte* weights);
  // Those of a file are copied, as people write over a file that is in use.
  explicit ProgramBuilder(const InputFile& weights);

  // The signature. Without `shape`, the rank is open.
  void DeclareInput(std::string_view name, ValueType type,
                    std::optional<List<Extent>> shape = std::nullopt);
  void DeclareOutput(std::string_view name, ValueType type,
                     std::optional<List<Extent>> shape = std::nullopt);

  void Input(TypedSlot slot);
  void Constant(SlotId slot, ElementType type, List<int64_t> shape,
                size_t offset);

  template <typename O>
  [[gnu::noinline]] void Step(std::string_view label, const KernelDef& kernel,
                              O&& op, List<SlotId> inputs,
                              List<TypedSlot> outputs) {
    AddStep(
        label, kernel, new O(std::forward<O>(op)),
        [](const void* erased) { delete static_cast<const O*>(erased); },
        inputs, outputs);
  }

  void Transfer(std::string_view label, SlotId from, TypedSlot to);
  // These slots, and the steps at these positions. Every graph of a program
  // for a device calls it.
  void PutOnDevice(List<SlotId> slots, List<size_t> steps);
  // Gives the last step its next body.
  void Body(void (*build)(ProgramBuilder&), List<SlotId> captures);

  void Outputs(List<SlotId> slots);

  // What lies at an offset in the weights. Strings lie there as their lengths,
  // in 64 bits each, and then their bytes.
  Tensor TensorAt(ElementType type, List<int64_t> shape, size_t offset);
  std::vector<std::string> StringsAt(int64_t count, size_t offset);
  template <typename T>
  std::vector<T> ListAt(int64_t count, size_t offset) {
    const Buffer bytes = BytesAt(offset, count * sizeof(T));
    const auto* first = reinterpret_cast<const T*>(bytes.get());
    return {first, first == nullptr ? first : first + count};
  }

  Result<std::unique_ptr<Executable>> Finish(
      const Device& device, std::unique_ptr<ThreadPool> pool) &&;

 private:
  void AddStep(std::string_view label, const KernelDef& kernel, const void* op,
               void (*destroy)(const void*), List<SlotId> inputs,
               List<TypedSlot> outputs);
  Blueprint::Slot& Define(TypedSlot slot);
  // Null after a failure.
  Buffer BytesAt(size_t offset, size_t bytes);
  // They point into `text`, and are empty after a failure.
  std::vector<std::string_view> ViewsAt(int64_t count, size_t offset,
                                        Buffer& text);

  const InputFile* file_ = nullptr;
  // Embedded weights have an owner that frees nothing of them. The executor
  // would otherwise take them for passing memory, and copy them.
  Buffer embedded_;
  Blueprint blueprint_;  // Of the graph or body that is being built.
  Signature signature_;
  Status status_;  // The first failure.
};

// Short names for the printed code.
namespace printed {

using enum ElementType;
using Extents = ProgramBuilder::List<ProgramBuilder::Extent>;
using Floats = std::vector<float>;
using Ints = std::vector<int64_t>;

inline std::vector<std::string> Strings(
    ProgramBuilder::List<std::string_view> views) {
  return {views.begin(), views.end()};
}

}  // namespace printed
}  // namespace tenon

#endif  // TENON_RUNTIME_COMPILED_PROGRAM_BUILDER_H_
