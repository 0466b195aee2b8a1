#include "runtime/executor/capture_ranges.h"

#include <set>

namespace tenon {
namespace {

using Phase = Schedule::Phase;

bool ReadsCache(const Blueprint::Step& step) {
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    if (step.inputs[i] != kNoSlot && step.kernel->behavior->cache.has(i))
      return true;
  }
  return false;
}

class CaptureRangeFinder {
 public:
  CaptureRangeFinder(const Blueprint& blueprint, const Schedule& schedule)
      : blueprint_(blueprint),
        schedule_(schedule),
        cache_operands_(FindCacheOperands(blueprint, schedule)),
        ready_(blueprint.slots.size()) {}

  std::vector<CaptureRange> Find() && {
    std::vector<CaptureRange> ranges;
    for (const auto [begin, end] : schedule_.segments) {
      bool is_open = false;
      for (size_t i = begin; i < end; ++i) {
        if (schedule_.steps[i].phase == Phase::kEarly) continue;
        for (const SlotId slot : blueprint_.steps[i].outputs) {
          if (slot != kNoSlot) ready_[slot] = i + 1;
        }
        const bool repeats = Repeats(i, begin);
        if (repeats && !is_open) ranges.push_back({.begin = i});
        if (repeats) ranges.back().end = i + 1;
        is_open = repeats;
      }
    }
    for (CaptureRange& range : ranges) FindAddressed(range);
    return ranges;
  }

 private:
  bool IsCacheOperand(SlotId slot) const {
    return slot != kNoSlot && cache_operands_[schedule_.slots[slot].root];
  }

  bool Repeats(size_t index, size_t segment_begin) const {
    const Blueprint::Step& step = blueprint_.steps[index];
    bool repeats = step.on_device && !step.is_transfer() &&
                   step.bodies.empty() && !step.kernel->behavior->random &&
                   schedule_.steps[index].phase == Phase::kNormal;
    const auto check = [&](SlotId slot) {
      if (slot == kNoSlot) return;
      const SlotId root = schedule_.slots[slot].root;
      repeats &= blueprint_.slots[root].constant.has_value() ||
                 (blueprint_.slots[slot].on_device
                      ? schedule_.slots[root].in_arena || IsCacheOperand(slot)
                      : schedule_.slots[slot].value_dependent &&
                            ready_[slot] <= segment_begin);
    };
    ForEachRead(step, check);
    for (const SlotId slot : step.outputs) check(slot);
    return repeats;
  }

  // A view that the range makes has the address of what it is made from.
  void FindAddressed(CaptureRange& range) const {
    std::set<SlotId> addressed;
    for (size_t i = range.begin; i < range.end; ++i) {
      const Blueprint::Step& step = blueprint_.steps[i];
      ForEachRead(step, [&](SlotId slot) {
        if (IsCacheOperand(slot) && ready_[slot] <= range.begin)
          addressed.insert(slot);
      });
      if (step.kernel->behavior->view) continue;
      const size_t count = addressed.size();
      for (const SlotId slot : step.outputs) {
        if (IsCacheOperand(slot)) addressed.insert(slot);
      }
      if (addressed.size() > count) range.allocating.push_back(i);
    }
    range.addressed.assign(addressed.begin(), addressed.end());
  }

  const Blueprint& blueprint_;
  const Schedule& schedule_;
  std::vector<bool> cache_operands_;
  // The first step before which each slot's contents are ready.
  std::vector<size_t> ready_;
};

}  // namespace

std::vector<bool> FindCacheOperands(const Blueprint& blueprint,
                                    const Schedule& schedule) {
  std::vector<bool> found(blueprint.slots.size());
  const auto add = [&](SlotId slot) {
    if (slot == kNoSlot) return;
    const SlotId root = schedule.slots[slot].root;
    found[root] = blueprint.slots[root].on_device &&
                  !schedule.slots[root].in_arena &&
                  !schedule.slots[root].persistent;
  };
  for (const Blueprint::Step& step : blueprint.steps) {
    if (!ReadsCache(step)) continue;
    ForEachRead(step, add);
    const size_t first = step.kernel->behavior->cache.has(0) ? 0 : 1;
    for (size_t i = first; i < step.outputs.size(); ++i) add(step.outputs[i]);
  }
  return found;
}

std::vector<CaptureRange> FindCaptureRanges(const Blueprint& blueprint,
                                            const Schedule& schedule) {
  return CaptureRangeFinder(blueprint, schedule).Find();
}

}  // namespace tenon
