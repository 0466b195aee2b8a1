op: CenterCropPad
summary: Crops, or pads with zeros, about the centre. Of an odd difference, the end gets the larger half.
since: 18
inputs:
  input_data: T
  shape: {type: Tind, rank: 1, use: decides_shape, doc: The new extent of each of `axes`.}
outputs: {output_data: T}
attributes:
  axes: {type: ints, doc: By default all.}
types:
  T: all_tensors
  Tind: [int32, int64]
relation: InferCenterCropPad
kernels: {cpu: untyped, cuda: untyped}
