op: GatherBlockQuantized
domain: com.microsoft
summary: >
  Gather from block-quantised data, whose values are (code - zero point) * scale. An index that is
  out of range gives zeros, as in ONNX Runtime.
since: 1
inputs:
  data:
    type: T1
    rank: 1..8
    doc: If it is uint8, each byte holds codes of `bits` bits along the last axis, the first lowest.
  indices: Tind
  scales:
    type: T2
    doc: >
      Of the shape of the codes, with the number of blocks along `quantize_axis`. With float data,
      another axis may have an extent of 1.
  zero_points:
    type: T1
    optional: true
    doc: >
      One for each scale, packed as the data is. By default 0, but 2^(bits - 1) for uint8. Float
      data has none.
outputs: {output: T2}
attributes:
  gather_axis: {type: axis, of: data, default: 0, doc: The first for uint8.}
  quantize_axis: {type: axis, of: data, default: 1, doc: The last for uint8.}
  block_size:
    type: int
    min: 0
    default: 128
    doc: A power of two from 16. With float data, 0 stands for the whole axis.
  bits: {type: int, default: 4, doc: "2, 4 or 8 for uint8. Float data has the bits of its type."}
types:
  T1: [int4, uint4, uint8, float8, float4e2m1]
  T2: [float16, bfloat16, float32]
  Tind: [int32, int64]
relation: InferGatherBlockQuantized
kernels: {cpu: untyped, cuda: T2}
