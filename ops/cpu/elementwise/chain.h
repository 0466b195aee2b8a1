// A formula of float32 elementwise operations, computed in one pass over
// memory, with the bits that the operations give one at a time.
//
// The formula is cut into stages. A stage keeps one value in registers while it
// applies arithmetic and clamps to it, and may end in an activation's function.
// Each tile of the output goes through all stages while it is in the L1 cache.

#ifndef TENON_OPS_CPU_ELEMENTWISE_CHAIN_H_
#define TENON_OPS_CPU_ELEMENTWISE_CHAIN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ops/cpu/elementwise/chain_stage.h"   // IWYU pragma: export
#include "ops/cpu/elementwise/chain_tiling.h"  // IWYU pragma: export
#include "ops/shared/epilogue.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Values are numbered: first the inputs, then the result of each step.
struct ChainStep {
  // If there is one, it is applied to the first operand, which is the second
  // too. Otherwise `arithmetic` combines the two.
  Activation activation;
  ChainInstruction::Kind arithmetic;
  size_t first;
  size_t second;
};

class Chain {
 public:
  Chain() = default;
  // The last step gives the output. The counts are within chain_limits.h.
  Chain(size_t inputs, std::span<const ChainStep> steps);

  uint64_t ScratchBytes(int threads) const;

  // The output may be an input of the same shape.
  void Run(const ChainTiling& tiling, const float* const* inputs, float* output,
           std::byte* scratch, ThreadPool& pool) const;

 private:
  struct Stage {
    size_t source;
    std::vector<ChainInstruction> instructions;
    Activation function;
    size_t result;
  };

  // In floats: a tile for each input and for each stage.
  int64_t WorkspaceSize() const;
  void RunTiles(const ChainTiling& tiling, int64_t begin, int64_t end,
                const float* const* inputs, float* output,
                float* workspace) const;

  size_t inputs_ = 0;
  std::vector<Stage> stages_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_CHAIN_H_
