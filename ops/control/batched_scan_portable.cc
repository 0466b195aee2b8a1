#include <span>
#include <vector>

#include "ops/control/batched_scan_op.h"
#include "ops/control/scan_facts.h"
#include "ops/control/scan_trips.h"
#include "ops/control/slices.h"
#include "ops/control/stack.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

class BatchedScanPortable {
 public:
  Status Run(const Call<BatchedScanOp>& call) const {
    const Sizes sizes(call);
    // No body runs, so nothing could stop it, and no data bounds it.
    constexpr int64_t kMostIdleEntries = 1 << 20;
    if (sizes.longest == 0 && sizes.batch > kMostIdleEntries)
      return Unsupported("a batch of ", sizes.batch,
                         " empty sequences is too large");
    const auto& outputs = call.out.outputs;
    // What the trips emit is stacked as [batch * longest, ...].
    std::vector<Stack> stacks;
    stacks.reserve(outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      stacks.emplace_back(
          call, /*axis=*/0,
          sizes.batch * (i < sizes.carried ? 1 : sizes.longest));
    }
    for (int64_t entry = 0; entry < sizes.batch; ++entry) {
      TENON_TRY(ScanEntry(call, sizes, entry, stacks));
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      TENON_TRY(i < sizes.carried ? stacks[i].Finish(sizes.batch, outputs[i])
                                  : FinishPadded(sizes, stacks[i], outputs[i]));
    }
    return Ok();
  }

 private:
  struct Sizes {
    explicit Sizes(const Call<BatchedScanOp>& call)
        : carried(call.in.inputs.size() - call.op.num_scan_inputs),
          batch(call.in.inputs[carried].shape()[0]),
          longest(call.in.inputs[carried].shape()[1]),
          lengths(call.in.lengths) {}

    int64_t Length(int64_t entry) const {
      return lengths != nullptr ? lengths->data<int64_t>()[entry] : longest;
    }

    size_t carried;
    int64_t batch;
    int64_t longest;
    const Tensor* lengths;
  };

  static Status ScanEntry(const Call<BatchedScanOp>& call, const Sizes& sizes,
                          int64_t entry, std::span<Stack> stacks) {
    const int64_t length = sizes.Length(entry);
    if (length < 0 || length > sizes.longest) {
      return Invalid("sequence length ", length, " is not from 0 to ",
                     sizes.longest);
    }
    std::vector<Tensor> state;
    std::vector<ScanInput> scanned;
    for (const Tensor& input : call.in.inputs) {
      TENON_ASSIGN(const Tensor slice, SliceAt(call, input, 0, entry));
      if (state.size() < sizes.carried) {
        state.push_back(slice);
      } else {
        scanned.push_back(
            {slice, 0, EntryOrZero(call.op.directions, scanned.size()) != 0});
      }
    }
    const auto sink = [&](size_t output, int64_t trip, const Tensor& item) {
      return stacks[sizes.carried + output].Set(entry * sizes.longest + trip,
                                                item);
    };
    TENON_TRY(MakeScanTrips(call, call.op.body, scanned, length, state, sink));
    for (size_t i = 0; i < state.size(); ++i) {
      TENON_TRY(stacks[i].Set(entry, state[i]));
    }
    return Ok();
  }

  static Status FinishPadded(const Sizes& sizes, Stack& stack, Tensor& output) {
    if (stack.empty()) return Ok();
    for (int64_t entry = 0; entry < sizes.batch; ++entry) {
      const int64_t first = entry * sizes.longest;
      TENON_TRY(
          stack.Clear(first + sizes.Length(entry), first + sizes.longest));
    }
    TENON_TRY(stack.Finish(sizes.batch * sizes.longest, output));
    Shape shape = {sizes.batch, sizes.longest};
    shape.append(output.shape().slice(1));
    output = output.Reshaped(shape);
    return Ok();
  }
};

}  // namespace tenon::ops
