// Runs a decoder on the next few tokens of one sequence. It makes the mask and
// the positions, and passes the caches from run to run.

#ifndef TENON_FRONTEND_API_DECODER_RUNNER_H_
#define TENON_FRONTEND_API_DECODER_RUNNER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "frontend/api/decoder_model.h"
#include "tenon/tenon.h"

namespace tenon {

class DecoderRunner {
 public:
  // The model outlives it.
  explicit DecoderRunner(const DecoderModel& model);

  // In the order of the layout's. The caller sets each before the first run,
  // and gives one that is continued in place the rows that a run needs.
  const Value& cache(size_t index) const { return inputs_.at(index).value; }
  void SetCache(size_t index, const Value& value) {
    inputs_.at(index).value = value;
  }

  // `tokens` follow the `start` that the caches hold. Returns the last one's
  // logits, as float32. Of the options, it sets those for the outputs.
  Result<Tensor> Run(std::span<const int64_t> tokens, int64_t start,
                     RunOptions options);

 private:
  Result<Tensor> StepInput(const ValueInfo& info,
                           std::span<const int64_t> tokens, int64_t start);

  const DecoderModel& model_;
  // The caches, and then one for each of `step_inputs_`.
  std::vector<NamedValue> inputs_;
  std::vector<const ValueInfo*> step_inputs_;
  Tensor ones_;  // The mask is its start.
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_DECODER_RUNNER_H_
