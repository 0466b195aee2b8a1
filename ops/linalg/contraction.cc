#include "ops/linalg/contraction.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "ops/linalg/einsum_equation.h"
#include "runtime/dim.h"
#include "runtime/tensor.h"

namespace tenon::ops {
namespace {

// The best pair is sought among this many terms, which keeps the search from
// growing with the cube of their number.
constexpr size_t kTermsSearched = 16;

// A dense array. Its labels all differ, and none has an extent of 1.
struct Term {
  size_t array;
  Labels labels;
};

size_t Position(const Labels& labels, Label label) {
  return std::ranges::find(labels, label) - labels.begin();
}

bool Has(const Labels& labels, Label label) {
  return Position(labels, label) < labels.size();
}

template <typename Predicate>
Labels Filtered(const Labels& labels, Predicate keep) {
  Labels kept;
  for (const Label label : labels) {
    if (keep(label)) kept.push_back(label);
  }
  return kept;
}

Labels Within(const Labels& labels, const Labels& others) {
  return Filtered(labels, [&](Label label) { return Has(others, label); });
}

Labels Without(const Labels& labels, const Labels& others) {
  return Filtered(labels, [&](Label label) { return !Has(others, label); });
}

Labels Joined(Labels first, const Labels& second, const Labels& third = {}) {
  first.append(second);
  first.append(third);
  return first;
}

class Planner {
 public:
  Planner(const EinsumEquation& equation, ElementType type)
      : type_(type),
        operands_(equation.inputs.size()),
        extents_(*ToNumbers(equation.extents)),
        output_(Filtered(equation.output,
                         [&](Label label) { return extents_[label] != 1; })),
        users_(extents_.size(), 0) {
    CountUsers(output_, 1);
  }

  // An axis of extent 1 is dropped, which is all that broadcasting takes. A
  // diagonal is copied out.
  void AddOperand(const Labels& labels, const Shape& shape) {
    const Shape dense = Strides(shape);
    Term term = {.array = terms_.size()};
    Shape strides;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] == 1) continue;
      if (!Has(term.labels, labels[axis])) {
        term.labels.push_back(labels[axis]);
        strides.push_back(0);
      }
      strides[Position(term.labels, labels[axis])] += dense[axis];
    }
    if (const Shape kept = ShapeOf(term.labels); strides != Strides(kept)) {
      term =
          Emit(ContractionStep::Copy{kept, strides}, term, term, term.labels);
    }
    CountUsers(term.labels, 1);
    terms_.push_back(term);
  }

  Result<std::vector<ContractionStep>> Finish() && {
    for (Term& term : terms_) {
      CountUsers(term.labels, -1);
      term = SumUnneeded(term);
      CountUsers(term.labels, 1);
    }
    while (terms_.size() > 1) {
      const auto [first, second] = BestPair();
      const Term b = Take(second);
      TENON_ASSIGN(const Term product, Multiply(Take(first), b));
      CountUsers(product.labels, 1);
      terms_.push_back(product);
    }
    if (steps_.empty() || terms_[0].labels != output_) {
      Transpose(terms_[0], output_);
    }
    return std::move(steps_);
  }

 private:
  Shape ShapeOf(const Labels& labels) const {
    Shape shape;
    for (const Label label : labels) shape.push_back(extents_[label]);
    return shape;
  }

  int64_t Size(const Labels& labels) const { return Product(ShapeOf(labels)); }

  // Zero if the array does not vary with the label.
  int64_t Stride(const Labels& labels, Label label) const {
    if (!Has(labels, label)) return 0;
    return Product(ShapeOf(labels).slice(Position(labels, label) + 1));
  }

  void CountUsers(const Labels& labels, int64_t change) {
    for (const Label label : labels) users_[label] += change;
  }

  Labels Needed(const Labels& labels) const {
    return Filtered(labels, [&](Label label) { return users_[label] > 0; });
  }

  Term Take(size_t index) {
    const Term term = terms_[index];
    terms_.erase(terms_.begin() + index);
    CountUsers(term.labels, -1);
    return term;
  }

  Term Emit(ContractionStep::Action action, const Term& a, const Term& b,
            const Labels& labels) {
    steps_.push_back({std::move(action), a.array, b.array, Size(labels)});
    return {operands_ + steps_.size() - 1, labels};
  }

  Term Transpose(const Term& term, const Labels& order) {
    Shape permutation;
    for (const Label label : order) {
      permutation.push_back(Position(term.labels, label));
    }
    return Emit(
        ContractionStep::Transposition{ShapeOf(term.labels), permutation}, term,
        term, order);
  }

  // The term is not counted among the users of its labels.
  Term SumUnneeded(const Term& term) {
    const Labels kept = Needed(term.labels);
    Shape axes;
    for (const Label label : Without(term.labels, kept)) {
      axes.push_back(Position(term.labels, label));
    }
    if (axes.empty()) return term;
    return Emit(ContractionStep::Sum{ShapeOf(term.labels), axes}, term, term,
                kept);
  }

  // How many elements the product of two terms has beyond their own.
  double Growth(const Labels& a, const Labels& b) const {
    double size = 1;
    for (const Label label : Joined(a, Without(b, a))) {
      const int64_t own_uses = Has(a, label) && Has(b, label) ? 2 : 1;
      if (users_[label] > own_uses) size *= extents_[label];
    }
    return size - Size(a) - Size(b);
  }

  std::pair<size_t, size_t> BestPair() const {
    std::pair<size_t, size_t> best = {0, 1};
    double least = std::numeric_limits<double>::infinity();
    for (size_t j = 1; j < std::min(terms_.size(), kTermsSearched); ++j) {
      for (size_t i = 0; i < j; ++i) {
        const double growth = Growth(terms_[i].labels, terms_[j].labels);
        if (growth >= least) continue;
        least = growth;
        best = {i, j};
      }
    }
    return best;
  }

  Result<Term> Multiply(const Term& a, const Term& b) {
    const Labels all = Joined(a.labels, Without(b.labels, a.labels));
    const Labels kept = Needed(all);
    TENON_TRY(CheckedBytes(type_, ShapeOf(kept)).status());
    if (kept == all) {
      return MultiplyElements(a, b, terms_.empty() ? output_ : all);
    }
    // Dot products would fill only one lane of a matrix product's vectors.
    if (Within(a.labels, b.labels) == all) {
      return SumUnneeded(MultiplyElements(a, b, all));
    }
    // The columns come last, where the output may want them.
    const bool swap =
        !output_.empty() && Has(Without(a.labels, b.labels), output_.back());
    return swap ? MultiplyMatrices(b, a) : MultiplyMatrices(a, b);
  }

  Term MultiplyElements(const Term& a, const Term& b, const Labels& order) {
    ContractionStep::Multiplication multiplication = {ShapeOf(order)};
    for (const Label label : order) {
      multiplication.a_strides.push_back(Stride(a.labels, label));
      multiplication.b_strides.push_back(Stride(b.labels, label));
    }
    return Emit(multiplication, a, b, order);
  }

  Term MultiplyMatrices(Term a, Term b) {
    const Labels shared = Within(a.labels, b.labels);
    const Labels batch = Needed(shared);
    const Labels depth = Without(shared, batch);
    const Labels rows = Without(a.labels, shared);
    const Labels columns = Without(b.labels, shared);
    const Labels result = Joined(batch, rows, columns);
    const auto arrange = [&](Term& term, const Labels& down,
                             const Labels& across) {
      if (!AsMatrices(term.labels, batch, down, across)) {
        term = Transpose(term, Joined(batch, down, across));
      }
      return *AsMatrices(term.labels, batch, down, across);
    };
    const GemmShape shape = {.rows = Size(rows),
                             .columns = Size(columns),
                             .depth = Size(depth),
                             .batch = ShapeOf(batch),
                             .a = arrange(a, rows, depth),
                             .b = arrange(b, depth, columns),
                             .c = *AsMatrices(result, batch, rows, columns)};
    return Emit(shape, a, b, result);
  }

  // The stride of some labels taken as one axis, if they lie that way.
  std::optional<int64_t> MergedStride(const Labels& labels,
                                      const Labels& group) const {
    if (group.empty()) return 1;
    if (std::ranges::search(labels, group).empty()) return std::nullopt;
    return Stride(labels, group.back());
  }

  // An array as a batch of matrices, if it can be read so where it lies.
  std::optional<MatrixLayout> AsMatrices(const Labels& labels,
                                         const Labels& batch,
                                         const Labels& rows,
                                         const Labels& columns) const {
    const std::optional<int64_t> down = MergedStride(labels, rows);
    const std::optional<int64_t> across = MergedStride(labels, columns);
    if (!down || !across || (down != 1 && across != 1)) return std::nullopt;
    MatrixLayout layout = {.stride = across == 1 ? *down : *across,
                           .transposed = across != 1};
    for (const Label label : batch) {
      layout.batch_strides.push_back(Stride(labels, label));
    }
    return layout;
  }

  const ElementType type_;
  const size_t operands_;
  const Shape extents_;
  const Labels output_;
  // By label, how many have it among the output and the terms that are left.
  SmallVector<int64_t> users_;
  std::vector<Term> terms_;
  std::vector<ContractionStep> steps_;
};

}  // namespace

Result<std::vector<ContractionStep>> PlanContraction(
    std::string_view equation, std::span<const Shape> shapes,
    ElementType type) {
  std::vector<Dims> dims;
  for (const Shape& shape : shapes) {
    if (Product(shape) == 0) return std::vector<ContractionStep>();
    dims.push_back(ToDims(shape));
  }
  TENON_ASSIGN(const EinsumEquation parsed,
               EinsumEquation::Parse(equation, dims));
  Planner planner(parsed, type);
  for (size_t i = 0; i < shapes.size(); ++i) {
    planner.AddOperand(parsed.inputs[i], shapes[i]);
  }
  return std::move(planner).Finish();
}

}  // namespace tenon::ops
