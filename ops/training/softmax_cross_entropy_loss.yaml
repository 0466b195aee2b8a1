op: SoftmaxCrossEntropyLoss
summary: The NegativeLogLikelihoodLoss of the LogSoftmax of the scores.
since: 12
inputs:
  scores: {type: T, rank: 2.., doc: The classes are on axis 1.}
  labels: {type: Tind, doc: The class of each sample. Its shape is that of `scores` without axis 1.}
  weights: {type: T, optional: true, rank: 1, doc: One for each class. They are 1 by default.}
outputs:
  output: T
  log_prob: {type: T, optional: true}
attributes:
  reduction:
    type: enum
    values: [none, sum, mean]
    default: mean
    doc: The mean divides by the samples' total weight.
  ignore_index: {type: int, doc: A label whose samples have no loss and no weight.}
types:
  T: floats
  Tind: [int32, int64]
relation: InferSoftmaxCrossEntropyLoss
history:
  13: {widen: {T: bfloat16}}
expand: ExpandSoftmaxCrossEntropyLoss
