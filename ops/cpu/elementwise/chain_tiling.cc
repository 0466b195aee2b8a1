#include "ops/cpu/elementwise/chain_tiling.h"

#include <algorithm>
#include <numeric>

namespace tenon::cpu {

// Cold, or its loops over a few axes would be vectorised.
[[gnu::cold]] ChainTiling::ChainTiling(const Shape& output,
                                       std::span<const Shape* const> inputs)
    : inputs_(inputs.size()) {
  PerInput inner_sizes;
  inner_sizes.fill(1);
  for (size_t back = 1; back <= output.size(); ++back) {
    Axis axis = {output[output.size() - back], {}, elements_};
    for (size_t i = 0; i < inputs_; ++i) {
      const Shape& shape = *inputs[i];
      if (back > shape.size() || shape[shape.size() - back] == 1) continue;
      axis.strides[i] = inner_sizes[i];
      inner_sizes[i] *= axis.extent;
    }
    if (axis.extent > 1) AddAxis(axis);
    elements_ *= axis.extent;
  }
  if (axes_.empty()) axes_.push_back({1, {}, 1});

  // Longer rows repay a visit each, and then nothing is written out.
  while (cut_axis_ + 1 < axes_.size() &&
         axes_[cut_axis_ + 1].output_stride < kTile / 2)
    ++cut_axis_;
  const Axis& cut = axes_[cut_axis_];
  tile_steps_ = kTile / cut.output_stride;
  // What is left after whole strips goes a vector at a time.
  const int64_t even = kChainStrip / std::gcd(kChainStrip, cut.output_stride);
  if (even <= tile_steps_) tile_steps_ -= tile_steps_ % even;
  tiles_ = elements_ / (cut.extent * cut.output_stride) *
           CeilDiv(cut.extent, tile_steps_);
  for (size_t i = 0; i < inputs_; ++i) layouts_[i] = LayoutOf(i);
}

// It merges with the axis inside it if every input runs on from one into the
// other.
[[gnu::cold]] void ChainTiling::AddAxis(const Axis& outer) {
  bool merges = !axes_.empty();
  for (size_t i = 0; merges && i < inputs_; ++i)
    merges = outer.strides[i] == axes_.back().strides[i] * axes_.back().extent;
  if (merges) {
    axes_.back().extent *= outer.extent;
  } else {
    axes_.push_back(outer);
  }
}

[[gnu::cold]] ChainTiling::Layout ChainTiling::LayoutOf(size_t input) const {
  bool is_flat = true, is_single = true;
  for (const Axis& axis : std::span(axes_).first(cut_axis_ + 1)) {
    is_flat &= axis.strides[input] == axis.output_stride;
    is_single &= axis.strides[input] == 0;
  }
  return is_flat     ? Layout::kFlat
         : is_single ? Layout::kSingle
                     : Layout::kScattered;
}

ChainTiling::PerInput ChainTiling::Offsets(int64_t pass) const {
  PerInput offsets = {};
  for (const Axis& axis : std::span(axes_).subspan(cut_axis_ + 1)) {
    const int64_t index = pass % axis.extent;
    pass /= axis.extent;
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t i = 0; i < inputs_; ++i) offsets[i] += index * axis.strides[i];
  }
  return offsets;
}

void ChainTiling::WriteOut(size_t input, size_t axis, int64_t steps,
                           const float* source, float* target) const {
  const Axis &outer = axes_[axis], &inner = axes_[axis - 1];
  if (axis == 1) {
    return WriteOutRows(
        source,
        {steps, inner.extent, outer.strides[input], inner.strides[input]},
        target);
  }
  for (int64_t i = 0; i < steps; ++i) {
    WriteOut(input, axis - 1, inner.extent, source + i * outer.strides[input],
             target + i * outer.output_stride);
  }
}

void ChainTiling::ForEachTile(int64_t begin, int64_t end,
                              const float* const* inputs, float* spare,
                              ChainTile* tiles,
                              FunctionRef<void(int64_t, int64_t)> visit) const {
  // What `spare` holds of each input. One with a value for each channel is so
  // written out once, for all tiles.
  struct {
    const float* source;
    int64_t steps;
  } held[kMostChainInputs] = {};
  const Axis& cut = axes_[cut_axis_];
  const int64_t tiles_per_pass = CeilDiv(cut.extent, tile_steps_);
  int64_t pass = begin / tiles_per_pass;
  int64_t step = begin % tiles_per_pass * tile_steps_;
  PerInput offsets = Offsets(pass);
  for (int64_t tile = begin; tile < end; ++tile, step += tile_steps_) {
    if (step >= cut.extent) {
      step = 0;
      offsets = Offsets(++pass);
    }
    const int64_t steps = std::min(tile_steps_, cut.extent - step);
    for (size_t i = 0; i < inputs_; ++i) {
      const float* const source =
          inputs[i] + offsets[i] + step * cut.strides[i];
      if (layouts_[i] == Layout::kFlat) {
        tiles[i] = {source, -1};
        continue;
      }
      if (held[i].source == source && held[i].steps >= steps) continue;
      held[i] = {source, steps};
      float* const copy = spare + i * kRoom;
      if (layouts_[i] == Layout::kSingle) {
        WriteOutRows(source, {1, kChainStrip, 0, 0}, copy);
        tiles[i] = {copy, 0};
      } else {
        WriteOut(i, cut_axis_, steps, source, copy);
        tiles[i] = {copy, -1};
      }
    }
    visit((pass * cut.extent + step) * cut.output_stride,
          steps * cut.output_stride);
  }
}

}  // namespace tenon::cpu
