#include "ops/ml/samples.h"
#include "ops/ml/zip_map_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

Status InferZipMap(const Infer<ZipMapOp>& node) {
  const Vocabulary labels{node.op.classlabels_int64s,
                          node.op.classlabels_strings};
  TENON_TRY(labels.Check("classlabels_*"));
  node.out.z.type = {.element = ElementType::kFloat32,
                     .map_key = labels.type(),
                     .sequence = true};
  return CheckFeatureMatrix("classlabels_*", labels.size(), 1, node.in.x);
}

}  // namespace tenon::ops
