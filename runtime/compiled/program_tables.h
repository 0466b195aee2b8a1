// The tables that `tenon compile` prints a program as. They hold numbers and
// few addresses, each of which would take four times the room in a program that
// is position-independent.

#ifndef TENON_RUNTIME_COMPILED_PROGRAM_TABLES_H_
#define TENON_RUNTIME_COMPILED_PROGRAM_TABLES_H_

#include <cmath>  // IWYU pragma: export
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/compiled/weight_reader.h"
#include "runtime/executor/blueprint.h"
#include "runtime/executor/device_runner.h"  // IWYU pragma: export
#include "runtime/executor/recycler.h"
#include "runtime/executor/signature.h"
#include "runtime/executor/transfer.h"  // IWYU pragma: export
#include "runtime/kernel.h"

namespace tenon::printed {

// Where a slot's elements lie, and so what its `offset` counts.
enum class Place : uint8_t {
  kOpen,     // A run decides, and finds the shape too.
  kWeights,  // Bytes.
  // Only where all shapes are fixed:
  kArena,   // Bytes.
  kInput,   // The model's inputs.
  kOutput,  // The model's outputs.
};

struct SlotRow {
  ValueType type;
  uint32_t shape = 0;  // An index into ProgramTables::shapes.
  Place place = Place::kOpen;
  bool on_device = false;
  uint64_t offset : 48 = 0;
};

// A kernel without its operator's shape inference.
using KernelFactory = decltype(KernelDef::create);

// A kernel with its operator's attributes, which any number of steps share.
struct Operation {
  // It takes over `op`.
  template <typename Kernel, typename O>
  static Operation Of(const Kernel& kernel, const O* op) {
    return {kernel, op,
            [](const void* erased) { delete static_cast<const O*>(erased); }};
  }

  using Deleter = void (*)(const void*);
  Operation(const KernelDef& kernel, const void* op, Deleter destroy);
  Operation(KernelFactory factory, const void* op, Deleter destroy);

  const KernelDef* kernel = nullptr;  // Null where all shapes are fixed.
  KernelFactory factory = nullptr;    // Null elsewhere.
  std::shared_ptr<const void> op;
};

// A copy between the host and the device.
Operation Transfer(WeightReader& weights);

// What divides the slots in the table of steps. That starts with the graph's
//
//   inputs..., kGives, outputs..., kEnd
//
// and each row after it is
//
//   operation, inputs..., kGives, outputs..., kEnd
//
// Each of a step's bodies comes before the kEnd, as `kBody, graph,
// captures...`. A step on the device has kGivesOnDevice.
enum Mark : int32_t {
  kGives = kNoSlot - 1,
  kGivesOnDevice = kNoSlot - 2,
  kBody = kNoSlot - 3,
  kEnd = kNoSlot - 4,
};

struct GraphTables {
  std::span<const SlotRow> slots;
  std::span<const int32_t> steps;
  const char* labels;  // A line for each step, which names it in an error.
};

struct ProgramTables {
  Shape ShapeOf(const SlotRow& slot) const;
  std::vector<Operation> MakeOperations(WeightReader& weights) const;

  void (*declare)(Signature& signature);
  std::span<Operation (*const)(WeightReader& weights)> operations;
  const int64_t* shapes;                // Each is a rank, and then its extents.
  std::span<const GraphTables> graphs;  // The bodies, and then the model's own.
  uint64_t arena_bytes = 0;             // Where all shapes are fixed.
  // A program names only those of these that it needs. The first is for large
  // outputs of fixed shapes, and the others are as in a Blueprint.
  decltype(&Recycler::Allocate) recycle = nullptr;
  decltype(&BlankOutput) blank_output = nullptr;
  decltype(&MakeDeviceRunner) make_device_runner = nullptr;
};

// Walks along a graph's steps.
class StepReader {
 public:
  explicit StepReader(const GraphTables& graph)
      : next_(graph.steps.data()),
        end_(next_ + graph.steps.size()),
        labels_(graph.labels) {}

  bool done() const { return next_ == end_; }
  int32_t TakeIndex() { return *next_++; }
  // Those before the next mark, which is then mark().
  std::span<const SlotId> TakeSlots();
  int32_t mark() const { return next_[-1]; }
  std::string_view TakeLabel();

 private:
  const int32_t* next_;
  const int32_t* end_;
  const char* labels_;
};

struct Extent {
  int64_t size = -1;  // Negative if it is open.
  std::string_view name = {};
};
using Extents = std::initializer_list<Extent>;

// Without `shape`, the rank is open.
void DeclareInput(Signature& signature, std::string_view name, ValueType type,
                  std::optional<Extents> shape = std::nullopt);
void DeclareOutput(Signature& signature, std::string_view name, ValueType type,
                   std::optional<Extents> shape = std::nullopt);

// Short names for the printed code.
using enum ElementType;
using enum Place;
using Floats = std::vector<float>;

// Out of line, since a model has many.
std::vector<int64_t> Ints(std::initializer_list<int64_t> numbers);
std::vector<std::string> Strings(std::initializer_list<std::string_view> views);

}  // namespace tenon::printed

#endif  // TENON_RUNTIME_COMPILED_PROGRAM_TABLES_H_
