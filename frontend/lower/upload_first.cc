#include "frontend/lower/upload_first.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace tenon::lower {

void UploadFirst(Blueprint& blueprint) {
  // For each slot, whether it has to wait for a step that is not moved.
  std::vector<bool> waits(blueprint.slots.size());
  std::vector<Blueprint::Step> on_host, uploads, rest;
  for (Blueprint::Step& step : blueprint.steps) {
    const bool stays = (step.on_device && !step.is_transfer()) ||
                       !step.bodies.empty() ||
                       std::ranges::any_of(step.inputs, [&](SlotId slot) {
                         return slot != kNoSlot && waits[slot];
                       });
    const bool is_upload =
        step.is_transfer() && blueprint.slots[step.outputs[0]].on_device;
    for (const SlotId slot : step.outputs) {
      if (slot != kNoSlot) waits[slot] = stays || is_upload;
    }
    (stays ? rest : is_upload ? uploads : on_host).push_back(std::move(step));
  }
  blueprint.steps.clear();
  for (std::vector<Blueprint::Step>* steps : {&on_host, &uploads, &rest}) {
    for (Blueprint::Step& step : *steps)
      blueprint.steps.push_back(std::move(step));
  }
}

}  // namespace tenon::lower
