op: GroupedMatMul
summary: Multiplies each row by the matrices that it selects from a stack, as in a mixture of experts.
since: 29
inputs:
  input: {type: T, rank: 2, doc: "Of shape [rows, inputs]."}
  weights: {type: T, rank: 3, doc: "Of shape [groups, inputs, outputs]."}
  group_indices: {type: Tind, rank: 2, doc: "Of shape [rows, selections]. None is negative."}
  bias: {type: T, rank: 2, optional: true, doc: "Of shape [groups, outputs]."}
outputs:
  output: {type: T, doc: "Of shape [rows, selections, outputs]."}
attributes:
  transB: {type: bool, default: false, doc: "The weights are of shape [groups, outputs, inputs]."}
types:
  T: floats
  Tind: [int32, int64]
relation: InferGroupedMatMul
work: 2 * size(output) * dim(input, -1)
kernels: {cpu: T, cuda: T}
