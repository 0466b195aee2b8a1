op: Unpack
summary: The inverse of Pack. A group that stands for no codes is an error.
since: 29
inputs:
  X: TStorage
  count: {type: int64, rank: 0..1, use: decides_shape, doc: The number of codes in a line.}
outputs: {Y: uint8}
attributes:
  axis: {type: axis, of: X, default: -1}
  bits: {type: int, min: 1, max: 8, doc: The width of a code. Give either this or the next two.}
  radix: {type: int, min: 2, max: 256, doc: One more than the largest code.}
  group_size: {type: int, min: 1, doc: "So many codes are the digits of one number, the lowest first."}
types: {TStorage: [uint8, uint32]}
relation: InferUnpack
kernels: {cpu: TStorage, cuda: TStorage}
