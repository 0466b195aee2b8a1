// The part of a relation that all classifiers share.

#ifndef TENON_OPS_ML_CLASSIFIER_H_
#define TENON_OPS_ML_CLASSIFIER_H_

#include "ops/ml/samples.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

// A label `Y` and `width` scores `Z` for each sample of `X`.
template <typename Node>
void InferLabelsAndScores(const Node& node, const Vocabulary& labels,
                          Dim width) {
  const Dim samples = SampleCount(node.in.x);
  node.out.y.type = {labels.type()};
  node.out.y.shape = Dims{samples};
  node.out.z.shape = Dims{samples, width};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_CLASSIFIER_H_
