#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "ops/control/body_facts.h"
#include "ops/control/loop_op.h"
#include "ops/core/one_element.h"

namespace tenon::ops {
namespace {

// The body's outputs.
struct Trip {
  Fact condition;
  std::vector<Fact> results;
};

Result<Trip> InferTrip(const Infer<LoopOp>& node, std::span<const Fact> state) {
  std::vector<Fact> inputs = {{{ElementType::kInt64}, Dims()},
                              {{ElementType::kBool}, Dims()}};
  inputs.insert(inputs.end(), state.begin(), state.end());
  TENON_ASSIGN(
      std::vector<Fact> results,
      InferBodyOf(node, node.op.body, inputs, 1 + node.outputs.size()));
  if (results[0].type != ValueType{ElementType::kBool}) {
    return Invalid("the body's condition must be bool, not ", results[0].type);
  }
  Fact condition = std::move(results[0]);
  results.erase(results.begin());
  for (size_t i = 0; i < state.size(); ++i) {
    if (!HoldSameType(state[i], results[i])) {
      return Invalid("carried value ", i, " starts as ", state[i].type,
                     ", but the body makes it ", results[i].type);
    }
  }
  return Trip{std::move(condition), std::move(results)};
}

// One for the rank, and one for each extent.
int64_t Knowledge(const Fact& fact) {
  if (!fact.shape) return 0;
  return 1 + std::ranges::count_if(fact.dims(),
                                   [](Dim dim) { return !dim.is_unknown(); });
}

// Keeps of `state` what also holds of `next`, and says whether any was lost.
bool Weaken(std::span<Fact> state, std::span<const Fact> next) {
  bool lost = false;
  for (size_t i = 0; i < state.size(); ++i) {
    Fact joined = Join(state[i], next[i]);
    lost |= Knowledge(joined) < Knowledge(state[i]);
    state[i] = std::move(joined);
  }
  return lost;
}

bool IsTrue(const Fact& condition) { return condition.Integers() == Dims{1}; }

// M is only the most, unless neither condition can be false.
Dim Trips(const Infer<LoopOp>& node, const Trip& trip) {
  const bool starts = node.in.cond == nullptr || IsTrue(*node.in.cond);
  return node.in.m != nullptr && starts && IsTrue(trip.condition)
             ? Max(OnlyInteger(*node.in.m), 0)
             : Dim::Unknown();
}

}  // namespace

Status InferLoop(const Infer<LoopOp>& node) {
  TENON_TRY(CheckOneElement("M", node.in.m));
  TENON_TRY(CheckOneElement("cond", node.in.cond));
  const auto& outputs = node.out.v_final_and_scan_outputs;
  std::vector<Fact> state;
  for (const Fact& initial : node.in.v_initial) state.push_back({initial.type});
  if (outputs.size() < state.size()) {
    return Invalid("it carries ", state.size(), " values, but has only ",
                   outputs.size(), " outputs");
  }

  // The body is loaded under types alone. Then the state is supposed to keep
  // its first shapes, and what a trip disproves is dropped until the rest
  // holds.
  TENON_ASSIGN(Trip trip, InferTrip(node, state));
  bool changed = false;
  for (size_t i = 0; i < state.size(); ++i) {
    state[i].shape = node.in.v_initial[i].shape;
    changed |= state[i].shape.has_value();
  }
  // A chain of carried values could lose one extent a round.
  constexpr int kMostRounds = 6;
  for (int round = 0; changed; ++round) {
    if (round == kMostRounds) {
      for (Fact& carried : state) carried.shape.reset();
    }
    TENON_ASSIGN(trip, InferTrip(node, state));
    changed = Weaken(state, trip.results);
  }

  for (size_t i = 0; i < outputs.size(); ++i) {
    if (i < state.size()) {
      outputs[i] = {trip.results[i].type, state[i].shape};
    } else {
      TENON_ASSIGN(outputs[i],
                   StackFact(trip.results[i], 0, Trips(node, trip)));
    }
  }
  return Ok();
}

}  // namespace tenon::ops
