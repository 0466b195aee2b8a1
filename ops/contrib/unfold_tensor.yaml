op: UnfoldTensor
domain: com.microsoft
summary: The windows along one axis, each along a new last axis, as PyTorch's `unfold` gives them.
since: 1
inputs:
  input: {type: T, rank: 1..}
outputs: {output: T}
attributes:
  dim: {type: axis, of: input, default: -1}
  size: {type: int, required: true, min: 1, max: 2147483647}
  step: {type: int, default: 1, min: 1, max: 2147483647}
types: {T: [numbers, bool, string]}
relation: InferUnfoldTensor
expand: ExpandUnfoldTensor
