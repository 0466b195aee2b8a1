op: SpaceToDepth
summary: Stacks each square block of pixels into the channels of one.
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
  28:
    add:
      attributes:
        mode:
          type: enum
          values: [DCR, CRD]
          default: DCR
          doc: DCR writes the channels as [row, column, channel], and CRD as [channel, row, column].
kernels: {cpu: untyped, cuda: untyped}
