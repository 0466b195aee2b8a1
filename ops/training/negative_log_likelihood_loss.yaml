op: NegativeLogLikelihoodLoss
summary: Minus the weighted log-probability that each sample gives to its true class.
since: 12
inputs:
  input: {type: T, rank: 2.., doc: "Log-probabilities, with the classes on axis 1."}
  target: {type: Tind, doc: The class of each sample. Its shape is that of `input` without axis 1.}
  weight: {type: T, optional: true, rank: 1, doc: One for each class. They are 1 by default.}
outputs: {loss: T}
attributes:
  reduction:
    type: enum
    values: [none, sum, mean]
    default: mean
    doc: The mean divides by the samples' total weight.
  ignore_index: {type: int, doc: A target whose samples have no loss and no weight.}
types:
  T: floats
  Tind: [int32, int64]
relation: InferNegativeLogLikelihoodLoss
history:
  13:
    note: No change in meaning.
  22: {widen: {T: bfloat16}}
kernels: {cpu: T}
