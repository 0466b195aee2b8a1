#include "ops/ml/feature_vectorizer_op.h"
#include "ops/ml/samples.h"

namespace tenon::ops {

Status InferFeatureVectorizer(const Infer<FeatureVectorizerOp>& node) {
  const std::vector<int64_t>& widths = node.op.inputdimensions;
  if (!widths.empty() && widths.size() != node.in.x.size()) {
    return Invalid("`inputdimensions` has ", widths.size(), " items for ",
                   node.in.x.size(), " inputs");
  }
  Dim rows = Dim::Unknown();
  Dim columns = 0;
  for (size_t i = 0; i < node.in.x.size(); ++i) {
    const Fact& x = node.in.x[i];
    TENON_TRY(CheckRank("X", &x, 1, kAnyRank));
    if (Conflict(rows, SampleCount(x))) {
      return Invalid("the inputs have ", rows, " and ", SampleCount(x),
                     " rows");
    }
    rows = Unify(rows, SampleCount(x));
    const Dim own = Product(x.dims().slice(x.rank() == 1 ? 0 : 1));
    columns = columns + (widths.empty() ? own : widths[i]);
  }
  node.out.y.shape = Dims{rows, columns};
  return Ok();
}

}  // namespace tenon::ops
