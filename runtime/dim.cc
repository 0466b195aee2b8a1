#include "runtime/dim.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace tenon {
namespace {

class UnknownFormula final : public DimFormula {
 public:
  Dim Apply(DimOperation /*operation*/, Dim /*a*/, Dim /*b*/) const override {
    return Dim::Unknown();
  }
  bool NeverNegative() const override { return false; }
  void PrintTo(std::string& out) const override { out += '?'; }
};

constexpr UnknownFormula kUnknown;

Dim ApplyToNumbers(DimOperation operation, int64_t a, int64_t b) {
  int64_t result = 0;
  switch (operation) {
    case DimOperation::kAdd:
      return __builtin_add_overflow(a, b, &result) ? Dim::Unknown() : result;
    case DimOperation::kSubtract:
      return __builtin_sub_overflow(a, b, &result) ? Dim::Unknown() : result;
    case DimOperation::kMultiply:
      return __builtin_mul_overflow(a, b, &result) ? Dim::Unknown() : result;
    case DimOperation::kFloorDivide:
      if (b == 0) return Dim::Unknown();
      if (b == -1) return ApplyToNumbers(DimOperation::kSubtract, 0, a);
      return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
    case DimOperation::kMin:
      return std::min(a, b);
    case DimOperation::kMax:
      return std::max(a, b);
    case DimOperation::kBroadcast:
      return a == 1 ? b : a;
  }
  return Dim::Unknown();
}

}  // namespace

Dim Dim::Unknown() { return Dim(kUnknown); }

bool Dim::is_unknown() const { return formula_ == &kUnknown; }

Dim Apply(DimOperation operation, Dim a, Dim b) {
  if (a.is_number() && b.is_number()) {
    return ApplyToNumbers(operation, a.number(), b.number());
  }
  if (a.is_unknown() || b.is_unknown()) return Dim::Unknown();
  return (a.is_number() ? b : a).formula()->Apply(operation, a, b);
}

std::optional<Dim> Broadcast(Dim a, Dim b) {
  if (a == b || b == 1) return a;
  if (a == 1) return b;
  if (Conflict(a, b)) return std::nullopt;
  if (a.is_number()) return a;
  if (b.is_number()) return b;
  return Apply(DimOperation::kBroadcast, a, b);
}

Dim Product(std::span<const Dim> dims) {
  Dim product = 1;
  for (const Dim dim : dims) product = product * dim;
  return product;
}

Dims ToDims(std::span<const int64_t> numbers) {
  Dims dims(numbers.size());
  std::ranges::copy(numbers, dims.begin());
  return dims;
}

std::optional<Shape> ToNumbers(std::span<const Dim> dims) {
  Shape numbers(dims.size());
  for (size_t i = 0; i < dims.size(); ++i) {
    if (!dims[i].is_number()) return std::nullopt;
    numbers[i] = dims[i].number();
  }
  return numbers;
}

void AppendTo(std::string& out, const Dim& dim) {
  if (dim.is_number()) {
    AppendTo(out, dim.number());
  } else {
    dim.formula()->PrintTo(out);
  }
}

void AppendTo(std::string& out, const Dims& dims) {
  out += '[' + StrJoin(dims, ",") + ']';
}

}  // namespace tenon
