#include "ops/tensor/slice_op.h"
#include "ops/tensor/slice_range.h"

namespace tenon::ops {
namespace {

Result<SmallVector<SliceRange>> Ranges(const Infer<SliceOp>& node) {
  const auto& [data, starts, ends, axes, steps] = node.in;
  return ResolveSlice(data.dims(), starts, ends, axes, steps);
}

}  // namespace

Status InferSlice(const Infer<SliceOp>& node) {
  TENON_ASSIGN(const SmallVector<SliceRange> ranges, Ranges(node));
  Dims& shape = node.out.output.shape.emplace();
  for (const SliceRange& range : ranges) shape.push_back(range.count);
  return Ok();
}

std::optional<Dims> SliceElements(const Infer<SliceOp>& node) {
  if (node.in.data.rank() != 1) return std::nullopt;
  const std::optional<Dims> elements = node.in.data.Integers();
  const auto [first, count, step] = (*Ranges(node))[0];
  if (!elements || !first.is_number()) return std::nullopt;
  Dims taken;
  for (int64_t i = 0; i < count.number(); ++i) {
    taken.push_back((*elements)[first.number() + i * step.number()]);
  }
  return taken;
}

bool PermuteSlice(const Permuting<SliceOp>& node, Rewriter& rewriter) {
  // The new axes are int64, and all the lists have one type.
  const Fact& starts = rewriter.fact(node.in.starts);
  return starts.type.element == ElementType::kInt64 &&
         PermuteAxesInput(node.in.axes, starts.size(), node.perm, rewriter);
}

}  // namespace tenon::ops
