#include "ops/image/image_decoder_op.h"

namespace tenon::ops {

Status InferImageDecoder(const Infer<ImageDecoderOp>& node) {
  const bool is_gray =
      node.op.pixel_format == ImageDecoderOp::PixelFormat::kGrayscale;
  node.out.image.shape = Dims{Dim::Unknown(), Dim::Unknown(), is_gray ? 1 : 3};
  return Ok();
}

Result<ValueIds> RefuseImageDecoder(const Expansion<ImageDecoderOp>& /*node*/,
                                    Rewriter& /*rewriter*/) {
  return Unsupported(
      "Tenon has no image codecs; decode images beforehand, and make this "
      "node's output, a uint8 tensor of [height, width, channels], an input of "
      "the model");
}

}  // namespace tenon::ops
