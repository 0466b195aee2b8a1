op: DepthToSpace
summary: Spreads the channels of each pixel over a square block of pixels.
since: 1
inputs:
  input: {type: T, rank: 4}
outputs: {output: T}
attributes:
  blocksize: {type: int, required: true, min: 1}
types: {T: all_tensors}
relation: InferDepthToSpace
history:
  11:
    add:
      attributes:
        mode:
          type: enum
          values: [DCR, CRD]
          default: DCR
          doc: DCR reads the channels as [row, column, channel], and CRD as [channel, row, column].
  13: {widen: {T: bfloat16}}
  28:
    note: The meaning is the same. The standard adds a function body.
kernels: {cpu: untyped, cuda: untyped}
