#include "ops/cpu/elementwise/chain.h"

#include <algorithm>
#include <optional>

#include "ops/cpu/elementwise/chain_limits.h"
#include "ops/cpu/elementwise/loop_nest.h"

namespace tenon::cpu {
namespace {

using Kind = ChainInstruction::Kind;

// A few for each thread, so that one that starts late holds nobody up.
constexpr int64_t kTasksPerThread = 4;

// What a step does to its first operand, unless that is to apply a function.
ChainInstruction InstructionOf(const ChainStep& step) {
  if (step.activation.kind == Activation::Kind::kClamp)
    return {Kind::kClamp, 0, step.activation.min, step.activation.max};
  if (step.arithmetic == Kind::kMultiply && step.first == step.second)
    return {Kind::kSquare};
  return {step.arithmetic, step.second};
}

// The step as a change to `held`, a value that is only in registers. Nothing if
// there is no such instruction.
std::optional<ChainInstruction> Continuation(const ChainStep& step,
                                             size_t held) {
  if (step.first == held) {
    const ChainInstruction instruction = InstructionOf(step);
    if (instruction.operand == held) return std::nullopt;
    return instruction;
  }
  if (step.second != held) return std::nullopt;
  switch (step.arithmetic) {
    case Kind::kAdd:
    case Kind::kMultiply:
      return ChainInstruction{step.arithmetic, step.first};
    case Kind::kSubtract:
      return ChainInstruction{Kind::kSubtractFrom, step.first};
    case Kind::kDivide:
      return ChainInstruction{Kind::kDivideInto, step.first};
    default:
      return std::nullopt;
  }
}

bool Reads(std::span<const ChainStep> steps, size_t value) {
  return std::ranges::any_of(steps, [&](const ChainStep& step) {
    return step.first == value || step.second == value;
  });
}

}  // namespace

[[gnu::cold]] Chain::Chain(size_t inputs, std::span<const ChainStep> steps)
    : inputs_(inputs) {
  for (size_t i = 0; i < steps.size(); ++i) {
    const ChainStep& step = steps[i];
    const size_t previous = inputs + i - 1;
    const bool is_open = i > 0 && !stages_.back().function.needs_pass() &&
                         !Reads(steps.subspan(i + 1), previous);
    if (step.activation.needs_pass()) {
      if (!is_open || step.first != previous) stages_.push_back({step.first});
      stages_.back().function = step.activation;
    } else if (const auto next = Continuation(step, previous);
               is_open && next) {
      stages_.back().instructions.push_back(*next);
    } else {
      stages_.push_back({step.first, {InstructionOf(step)}});
    }
    stages_.back().result = inputs + i;
  }
}

int64_t Chain::WorkspaceSize() const {
  return static_cast<int64_t>(inputs_ + stages_.size()) * ChainTiling::kRoom;
}

uint64_t Chain::ScratchBytes(int threads) const {
  return threads * WorkspaceSize() * sizeof(float);
}

void Chain::RunTiles(const ChainTiling& tiling, int64_t begin, int64_t end,
                     const float* const* inputs, float* output,
                     float* workspace) const {
  ChainTile tiles[kMostChainInputs + kMostChainSteps];
  const auto run_stages = [&](int64_t position, int64_t count) {
    float* spare = workspace + inputs_ * ChainTiling::kRoom;
    for (const Stage& stage : stages_) {
      // Only the last stage writes the output, which may be an input.
      float* const target =
          &stage == &stages_.back() ? output + position : spare;
      RunChainStage(stage.source, stage.instructions, tiles, count, target);
      if (stage.function.needs_pass())
        stage.function.RunPass(target, 1, count, count);
      tiles[stage.result] = {target, -1};
      spare += ChainTiling::kRoom;
    }
  };
  tiling.ForEachTile(begin, end, inputs, workspace, tiles, run_stages);
}

void Chain::Run(const ChainTiling& tiling, const float* const* inputs,
                float* output, std::byte* scratch, ThreadPool& pool) const {
  const bool is_costly = std::ranges::any_of(
      stages_, [](const Stage& stage) { return stage.function.needs_pass(); });
  const int64_t most =
      std::min(tiling.tiles(),
               pool.threads() > 1 ? pool.threads() * kTasksPerThread : 1);
  const int64_t tasks = std::clamp<int64_t>(
      tiling.elements() / (is_costly ? kCostlyGrain : kCheapGrain), 1, most);
  pool.ForEach(tasks, [&](int64_t task, int thread) {
    RunTiles(tiling, tiling.tiles() * task / tasks,
             tiling.tiles() * (task + 1) / tasks, inputs, output,
             reinterpret_cast<float*>(scratch) + thread * WorkspaceSize());
  });
}

}  // namespace tenon::cpu
