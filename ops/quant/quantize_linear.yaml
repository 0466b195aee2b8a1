op: QuantizeLinear
summary: >
  saturate(x / y_scale + y_zero_point). To an integer type, the quotient is first rounded to
  nearest even, and NaN gives the lowest value.
since: 10
inputs:
  x: T1
  y_scale:
    type: float32
    doc: One element, or one for each index along `axis`, or one for each block.
  y_zero_point: {type: T2, optional: true, doc: Of the shape of y_scale.}
outputs: {y: T2}
types:
  T1: [float32, int32]
  T2: [int8, uint8]
relation: InferQuantizeLinear
any_rank: true
permutation: PermuteQuantizeLinear
history:
  13:
    add:
      attributes:
        axis: {type: int, default: 1, doc: Ignored if there is only one scale.}
  19:
    add:
      attributes:
        saturate:
          type: bool
          default: true
          doc: Whether an 8-bit float takes its nearest finite value for what is out of range.
    change: {y_scale: T1}
    widen: {T1: [float16, bfloat16], T2: float8}
  21:
    add:
      attributes:
        block_size:
          type: int
          min: 0
          default: 0
          doc: If not 0, so many neighbours along `axis` share a scale. The last block may be short.
        output_dtype:
          type: int
          min: 0
          max: 26
          default: 0
          doc: The number of an element type. 0 stands for that of the zero point, or else uint8.
    widen: {T2: [int16, uint16, int4, uint4]}
  23:
    add:
      attributes:
        precision:
          type: int
          min: 0
          max: 26
          default: 0
          doc: The number of the element type to divide in. 0 stands for that of the scale.
      types: {TS: [float32, float16, bfloat16, int32]}
    change: {y_scale: TS}
    widen: {T2: float4e2m1}
  24: {widen: {TS: float8e8m0}}
  25: {widen: {T2: [int2, uint2]}}
  28:
    change: {output_dtype: {max: 28}}
    widen: {T2: float6}
kernels: {cpu: untyped, cuda: untyped}
