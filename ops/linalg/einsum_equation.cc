#include "ops/linalg/einsum_equation.h"

#include <algorithm>
#include <optional>
#include <string>

namespace tenon::ops {
namespace {

// A letter's label is its position here. Those of the ellipsis follow.
constexpr std::string_view kLetters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
constexpr std::string_view kEllipsis = "...";
constexpr std::string_view kArrow = "->";
constexpr size_t kNowhere = std::string_view::npos;

// The subscripts of one tensor, as they are written.
struct Term {
  // With an ellipsis that stands for the last `own` of its `all` axes.
  Labels Expanded(size_t own, size_t all) const {
    if (!ellipsis) return letters;
    Labels labels(letters.slice(0, *ellipsis));
    for (size_t axis = all - own; axis < all; ++axis) {
      labels.push_back(kLetters.size() + axis);
    }
    labels.append(letters.slice(*ellipsis));
    return labels;
  }

  Labels letters;
  std::optional<size_t> ellipsis;  // How many letters come before it.
};

std::string NameOf(Label label) {
  return StrCat("`",
                label < kLetters.size() ? kLetters.substr(label, 1) : kEllipsis,
                "`");
}

Result<Term> ParseTerm(std::string_view text) {
  Term term;
  for (size_t at = 0; at < text.size();) {
    if (text.substr(at).starts_with(kEllipsis)) {
      if (term.ellipsis) return Invalid("`", text, "` has two ellipses");
      term.ellipsis = term.letters.size();
      at += kEllipsis.size();
    } else if (const Label label = kLetters.find(text[at]); label != kNowhere) {
      term.letters.push_back(label);
      ++at;
    } else {
      return Invalid("`", text, "` may hold only letters and an ellipsis");
    }
  }
  return term;
}

Result<std::vector<Term>> ParseInputs(std::string_view text,
                                      std::span<const Dims> shapes) {
  const size_t count = std::ranges::count(text, ',') + 1;
  if (count != shapes.size()) {
    return Invalid("the number of terms is ", count, ", but that of inputs is ",
                   shapes.size());
  }
  std::vector<Term> terms;
  for (const Dims& shape : shapes) {
    const std::string_view written = text.substr(0, text.find(','));
    text.remove_prefix(std::min(written.size() + 1, text.size()));
    TENON_ASSIGN(const Term term, ParseTerm(written));
    if (term.letters.size() > shape.size() ||
        (term.letters.size() < shape.size() && !term.ellipsis)) {
      return Invalid("`", written, "` does not fit the shape ", shape);
    }
    terms.push_back(term);
  }
  return terms;
}

Result<Term> OutputTerm(std::optional<std::string_view> text,
                        std::span<const Term> inputs) {
  size_t uses[kLetters.size()] = {};
  for (const Term& input : inputs) {
    for (const Label letter : input.letters) ++uses[letter];
  }
  if (!text) {
    Term implied = {.ellipsis = 0};
    for (Label letter = 0; letter < kLetters.size(); ++letter) {
      if (uses[letter] == 1) implied.letters.push_back(letter);
    }
    return implied;
  }
  TENON_ASSIGN(Term output, ParseTerm(*text));
  for (const Label letter : output.letters) {
    if (uses[letter] == 0) return Invalid("no input has ", NameOf(letter));
    if (std::ranges::count(output.letters, letter) > 1) {
      return Invalid("the output repeats ", NameOf(letter));
    }
  }
  return output;
}

Status BroadcastExtents(const Labels& labels, const Dims& shape,
                        Dims& extents) {
  for (size_t axis = 0; axis < labels.size(); ++axis) {
    const Label label = labels[axis];
    const size_t first = std::ranges::find(labels, label) - labels.begin();
    if (Conflict(shape[first], shape[axis])) {
      return Invalid(shape, " has no diagonal along ", NameOf(label));
    }
    const std::optional<Dim> extent = Broadcast(extents[label], shape[axis]);
    if (!extent) {
      return Invalid(NameOf(label), " has the extents ", extents[label],
                     " and ", shape[axis]);
    }
    extents[label] = *extent;
  }
  return Ok();
}

}  // namespace

Result<EinsumEquation> EinsumEquation::Parse(std::string_view text,
                                             std::span<const Dims> shapes) {
  std::string compact(text);
  std::erase(compact, ' ');
  text = compact;
  const size_t arrow = text.find(kArrow);
  std::optional<std::string_view> right;
  if (arrow != kNowhere) right = text.substr(arrow + kArrow.size());
  TENON_ASSIGN(const std::vector<Term> inputs,
               ParseInputs(text.substr(0, arrow), shapes));
  TENON_ASSIGN(const Term output, OutputTerm(right, inputs));

  const auto unnamed_axes = [&](size_t i) {
    return shapes[i].size() - inputs[i].letters.size();
  };
  size_t ellipsis_axes = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    ellipsis_axes = std::max(ellipsis_axes, unnamed_axes(i));
  }

  EinsumEquation equation = {
      .output = output.Expanded(ellipsis_axes, ellipsis_axes),
      .extents = Dims(kLetters.size() + ellipsis_axes, 1)};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Labels labels = inputs[i].Expanded(unnamed_axes(i), ellipsis_axes);
    TENON_TRY(BroadcastExtents(labels, shapes[i], equation.extents));
    equation.inputs.push_back(labels);
  }
  return equation;
}

}  // namespace tenon::ops
