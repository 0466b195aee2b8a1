op: SpaceToDepth
summary: Stacks each square block of pixels into the channels of one, as [row, column, channel].
since: 1
inputs:
  input: {type: T, rank: 4}
outputs: {output: T}
attributes:
  blocksize: {type: int, required: true, min: 1}
types: {T: all_tensors}
relation: InferSpaceToDepth
history:
  13: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
