// The constant tables that are generated from an operator's spec.

#ifndef TENON_OPS_CORE_SCHEMA_H_
#define TENON_OPS_CORE_SCHEMA_H_

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "ops/core/attributes.h"
#include "runtime/kernel.h"
#include "runtime/relation.h"
#include "runtime/value_type.h"

namespace tenon {

struct Draft;
class Op;
class Rewriter;

// A value in the graph that is being built.
enum class ValueId : int32_t {};
// Stands for an operand that is left out.
inline constexpr ValueId kNoValue{-1};
using ValueIds = SmallVector<ValueId>;

constexpr uint32_t ElementSet(std::initializer_list<ElementType> types) {
  uint32_t bits = 0;
  for (const ElementType type : types) bits |= 1U << static_cast<int>(type);
  return bits;
}

// Some element types in one kind of container.
struct TypeGroup {
  ValueType container;  // With no element type.
  uint32_t elements;
};

struct OperandSchema {
  bool Allows(ValueType type) const;

  std::string_view name;
  // Operands with the same name here have the same type, unless they are mixed.
  std::string_view type_name;
  std::span<const TypeGroup> types;
  uint8_t at_least = 1;  // 0 if it is optional.
  bool variadic = false;
  bool mixed = false;
  bool stays_narrow =
      false;  // Kernels read its floats of under 32 bits as they are.
  bool refused = false;  // A node that asks for this output does not load.
};

// The operand that a position belongs to, or null if there are not that many.
const OperandSchema* SchemaAt(std::span<const OperandSchema> operands,
                              size_t position);

enum class AttributeKind : uint8_t {
  kInt,
  kBool,
  kAxis,
  kElementType,
  kFloat,
  kString,
  kEnum,
  kInts,
  kFloats,
  kStrings,
  kTensor,
  kGraph,
  kType,
  kActivation,
};

struct AttributeSchema {
  std::optional<AttributeValue> Default() const;

  std::string_view name;
  AttributeKind kind;
  bool required = false;
  std::variant<std::monostate, int64_t, float, std::string_view,
               std::span<const int64_t>, std::span<const float>,
               std::span<const std::string_view>>
      default_value;
  std::span<const std::string_view> values;  // Of an enum.
  int64_t min = std::numeric_limits<int64_t>::min();
  int64_t max = std::numeric_limits<int64_t>::max();
};

struct Rename {
  std::string_view from;
  std::string_view to;
};

// Where an input was in the version before. With neither, it is new.
struct InputSource {
  int position = -1;
  std::string_view attribute;
  bool as_vector = false;  // A single number becomes a vector of one.
};

// How a node of the version before becomes a node of this one.
struct Migration {
  // Sees the node in its old form. See Draft.
  Result<ValueIds> (*upgrade)(Draft node, Rewriter& rewriter) = nullptr;
  std::span<const Rename> renamed_attributes;
  std::span<const InputSource> input_sources;
};

struct VersionSchema {
  int64_t since;
  std::span<const OperandSchema> inputs;
  std::span<const OperandSchema> outputs;
  std::span<const AttributeSchema> attributes;
  bool deprecated = false;
  Migration migration;
};

// What passes and tools may ask of an operator. docs/spec-format.md has the
// keys.
struct Traits {
  // Each element of the output depends only on the elements that broadcast to
  // its position, so the order of the axes makes no difference.
  bool elementwise = false;
  // Its two inputs may change places.
  bool commutative = false;
  // The last bits of an input can move a result by more than its own.
  bool discontinuous = false;
  // It reduces the axes that its second input lists, and has `keepdims`.
  bool reduces = false;
  // It has no `work`, but its time may grow with the square of its operands.
  bool quadratic = false;

  // The arithmetic operations of a node, of which a multiply-add is two. It
  // sees operands as a kernel's Reshape does. May be null.
  double (*work)(const void* op, Operands<const Value> inputs,
                 Operands<const Value> outputs) = nullptr;

  // Edits a node for a first input whose axis perm[i] is the present axis i.
  // Each output is then permuted alike, or is a scalar. Returns false if too
  // little is known. May be null.
  bool (*permute)(Op& op, ValueIds& inputs, const Shape& perm,
                  Rewriter& rewriter) = nullptr;
};

// What the frontend knows of an operator. `op` points at its class.
struct OpDef {
  // The version that an opset selects, or null if the operator is younger.
  const VersionSchema* VersionAt(int64_t opset) const;

  std::string_view domain;
  std::string_view name;
  std::span<const VersionSchema> versions;  // From the oldest.
  const Behavior* behavior;
  Traits traits;

  // The attributes must be valid for the newest version.
  std::shared_ptr<const void> (*from_attributes)(const Attributes& attributes);
  Attributes (*to_attributes)(const void* op);

  // The symbolic elements of the first output, which is a small integer tensor
  // whose shape the relation has just found. May be null.
  std::optional<Dims> (*elements)(const void* op, const Inference& inference);

  // Set if and only if the operator has no kernel.
  Result<ValueIds> (*expand)(const void* op, Operands<const ValueId> inputs,
                             Operands<const ValueId> outputs,
                             Rewriter& rewriter);
};

// Prints as Conv or tenon.ReverseReshape.
void AppendTo(std::string& out, const OpDef& def);

}  // namespace tenon

#endif  // TENON_OPS_CORE_SCHEMA_H_
