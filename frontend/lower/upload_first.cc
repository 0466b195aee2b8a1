#include "frontend/lower/upload_first.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/executor/schedule.h"

namespace tenon::lower {
namespace {

// Within `steps`: first those for the host that wait for no other kind, then
// perhaps the uploads that wait only for those, then the rest.
void Reorder(std::span<Blueprint::Step> steps,
             std::span<const Blueprint::Slot> slots, bool moves_uploads) {
  std::vector<bool> waits(slots.size());
  std::vector<Blueprint::Step> on_host, uploads, rest;
  for (Blueprint::Step& step : steps) {
    const bool is_upload =
        step.is_transfer() && slots[step.outputs[0]].on_device;
    const bool stays = (step.on_device && !step.is_transfer()) ||
                       (is_upload && !moves_uploads) || !step.bodies.empty() ||
                       std::ranges::any_of(step.inputs, [&](SlotId slot) {
                         return slot != kNoSlot && waits[slot];
                       });
    for (const SlotId slot : step.outputs) {
      if (slot != kNoSlot) waits[slot] = stays || is_upload;
    }
    std::vector<Blueprint::Step>& moved = is_upload ? uploads : on_host;
    (stays ? rest : moved).push_back(std::move(step));
  }
  auto next = steps.begin();
  for (std::vector<Blueprint::Step>* part : {&on_host, &uploads, &rest})
    next = std::ranges::move(*part, next).out;
}

}  // namespace

// An upload that left its segment would leave the arena too, and no step that
// reads it could be replayed.
void UploadFirst(Blueprint& blueprint) {
  const std::span steps(blueprint.steps);
  Reorder(steps, blueprint.slots, /*moves_uploads=*/false);
  const Schedule schedule = MakeSchedule(blueprint);
  for (const auto [begin, end] : schedule.segments) {
    Reorder(steps.subspan(begin, end - begin), blueprint.slots,
            /*moves_uploads=*/true);
  }
}

}  // namespace tenon::lower
