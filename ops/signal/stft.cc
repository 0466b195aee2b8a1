#include "ops/signal/signal_shape.h"
#include "ops/signal/stft_op.h"

namespace tenon::ops {
namespace {

Result<Dim> FrameLength(const Infer<STFTOp>& node) {
  const Fact* window = node.in.window;
  if (node.in.frame_length == nullptr) {
    return window != nullptr ? window->dims()[0] : node.in.signal.dims()[1];
  }
  TENON_ASSIGN(const Dim length,
               StatedInteger("frame_length", *node.in.frame_length, 1));
  if (window == nullptr) return length;
  if (Conflict(length, window->dims()[0])) {
    return Invalid("frame_length is ", length, ", but the window has ",
                   window->dims()[0], " elements");
  }
  return Unify(length, window->dims()[0]);
}

}  // namespace

Status InferSTFT(const Infer<STFTOp>& node) {
  const Dims& signal = node.in.signal.dims();
  if (signal.size() == 3) TENON_TRY(CheckParts(signal[2]));
  TENON_ASSIGN(const Dim step,
               StatedInteger("frame_step", node.in.frame_step, 1));
  TENON_ASSIGN(const Dim length, FrameLength(node));
  if (length == 0) return Invalid("a frame cannot be empty");
  const Dim room = signal[1] - length;
  if (IsNegative(room)) {
    return Invalid("a frame of ", length, " does not fit a signal of ",
                   signal[1]);
  }
  node.out.output.shape =
      Dims{signal[0], FloorDivide(room, step) + 1,
           node.op.onesided ? OneSidedBins(length) : length, 2};
  return Ok();
}

}  // namespace tenon::ops
