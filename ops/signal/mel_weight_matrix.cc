#include "ops/core/one_element.h"
#include "ops/signal/mel_weight_matrix_op.h"
#include "ops/signal/signal_shape.h"

namespace tenon::ops {

Status InferMelWeightMatrix(const Infer<MelWeightMatrixOp>& node) {
  TENON_ASSIGN(const Dim bands,
               StatedInteger("num_mel_bins", node.in.num_mel_bins, 0));
  TENON_ASSIGN(const Dim length,
               StatedInteger("dft_length", node.in.dft_length, 1));
  node.out.output.shape = Dims{OneSidedBins(length), bands};
  TENON_TRY(CheckOneElement("sample_rate", &node.in.sample_rate));
  TENON_TRY(CheckOneElement("lower_edge_hertz", &node.in.lower_edge_hertz));
  return CheckOneElement("upper_edge_hertz", &node.in.upper_edge_hertz);
}

}  // namespace tenon::ops
