op: Col2Im
summary: Puts blocks back into the images that they slid over, and adds them where they overlap.
since: 18
inputs:
  input:
    type: T
    rank: 3
    doc: "Of shape [batch, channels * block size, blocks]. Blocks of strings must not overlap."
  image_shape: {type: int64, rank: 1, use: decides_shape, doc: The spatial extents of the output.}
  block_shape: {type: int64, rank: 1, use: decides_shape, doc: Before dilation.}
outputs: {output: T}
attributes:
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Those before each spatial axis, then those after each."}
types: {T: all_tensors}
relation: InferCol2Im
kernels: {cpu: T, cuda: {by: T, only: floats}}
