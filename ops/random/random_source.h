// Where a node's random numbers come from.
//
// Each node has a sequence of its own, which goes on from run to run and from
// one trip of a loop to the next. A seed that is a whole number below 2^32
// gives the sequence of NumPy's RandomState(seed). Without a seed, each session
// has another.

#ifndef TENON_OPS_RANDOM_RANDOM_SOURCE_H_
#define TENON_OPS_RANDOM_RANDOM_SOURCE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/platform/fork_guard.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// From now on, the nodes that have no seed take theirs from this one, in the
// order in which they are loaded.
void SetDefaultSeed(uint64_t seed);

class RandomSource {
  struct State;

 public:
  // While one of these lives, other runs wait to draw. So runs that overlap get
  // what they would have got one after another, in some order. A fork
  // waits too, so that its child goes on from between two turns.
  class Turn {
   public:
    explicit Turn(const RandomSource& source);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    // In [0, 1), with 53 random bits.
    double Uniform();
    void Uniform(std::span<double> values);
    // With mean 0 and variance 1.
    void Normal(std::span<double> values);

   private:
    ForkGuard guard_;
    State& state_;
  };

  RandomSource();
  ~RandomSource();

  // One of these must come before any draw.
  Status Seed(std::optional<int64_t> seed);
  Status Seed(std::optional<float> seed);

  // `draw(turn, first, values)` gives the elements from `first` on, which are
  // converted to the output's type.
  void Fill(Tensor& output,
            FunctionRef<void(Turn&, int64_t, std::span<double>)> draw) const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_RANDOM_SOURCE_H_
