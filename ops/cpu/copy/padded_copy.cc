#include "ops/cpu/copy/padded_copy.h"

#include <algorithm>
#include <cassert>

#include "ops/cpu/elementwise/element_size.h"

namespace tenon::cpu {

PaddedCopy::PaddedCopy(const Shape& input, const Shape& output,
                       const Shape& origin, PadMode mode, size_t element_size)
    : mode_(mode), element_size_(element_size), strides_(Strides(output)) {
  const Shape input_strides = Strides(input);
  Box filled;
  Shape before;
  int64_t from = 0;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const int64_t cut = -std::clamp<int64_t>(origin[axis], -input[axis], 0);
    before.push_back(std::clamp<int64_t>(origin[axis], 0, output[axis]));
    filled.extents.push_back(
        std::min(input[axis] - cut, output[axis] - before[axis]));
    filled.offset += before[axis] * strides_[axis];
    from += cut * input_strides[axis];
  }
  if (Product(filled.extents) == 0) {
    assert(mode == PadMode::kConstant);
    AddFill({output});
    return;
  }
  steps_.push_back({Source::kInput,
                    from,
                    filled.offset,
                    {filled.extents, input_strides, strides_, element_size}});

  // From the last axis to the first, so that margins are made of whole rows.
  for (size_t axis = input.size(); axis-- > 0;) {
    AddMargin(filled, axis, -1, before[axis]);
    AddMargin(filled, axis, 1,
              output[axis] - before[axis] - filled.extents[axis]);
    filled.extents[axis] = output[axis];
    filled.offset -= before[axis] * strides_[axis];
  }
}

// A margin that is wider than the data repeats it. Each step copies all that is
// there so far, so the number of steps grows with the logarithm of the width.
void PaddedCopy::AddMargin(const Box& filled, size_t axis, int64_t side,
                           int64_t width) {
  int64_t done = filled.extents[axis];
  const bool wraps = mode_ == PadMode::kWrap;
  const bool reflects = mode_ == PadMode::kReflect && done > 1;
  // Positions count towards the margin, from the far end of `filled`.
  const int64_t step = side * strides_[axis];
  const int64_t zero = filled.offset - (side < 0 ? (done - 1) * step : 0);
  Shape source_strides = strides_;
  source_strides[axis] *= wraps ? 1 : reflects ? -1 : 0;

  Box part = filled;
  for (const int64_t end = done + width; done < end;) {
    const int64_t available = wraps ? done : reflects ? done - 1 : width;
    const int64_t count = std::min(available, end - done);
    // Of the part's positions, the one at the lowest address.
    const int64_t first = side < 0 ? done + count - 1 : done;
    part.extents[axis] = count;
    part.offset = zero + first * step;
    if (mode_ == PadMode::kConstant) return AddFill(part);
    const int64_t source = wraps      ? first - done
                           : reflects ? 2 * (done - 1) - first
                                      : done - 1;
    steps_.push_back({Source::kOutput,
                      zero + source * step,
                      part.offset,
                      {part.extents, source_strides, strides_, element_size_}});
    done += count;
  }
}

void PaddedCopy::AddFill(const Box& box) {
  const Shape in_place(strides_.size(), 0);
  steps_.push_back({Source::kValue,
                    0,
                    box.offset,
                    {box.extents, in_place, strides_, element_size_}});
}

void PaddedCopy::Run(const void* input, const void* value, void* output,
                     ThreadPool& pool) const {
  static constexpr std::byte kZero[kMaxElementSize] = {};
  if (value == nullptr) value = kZero;
  for (const Step& step : steps_) {
    const void* source = step.source == Source::kInput   ? input
                         : step.source == Source::kValue ? value
                                                         : output;
    step.copy.Run(
        static_cast<const std::byte*>(source) + step.from * element_size_,
        static_cast<std::byte*>(output) + step.to * element_size_, pool);
  }
}

}  // namespace tenon::cpu
