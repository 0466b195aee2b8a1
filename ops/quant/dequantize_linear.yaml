op: DequantizeLinear
summary: (x - x_zero_point) * x_scale, computed in float32 and rounded once to the output's type.
since: 10
inputs:
  x: T
  x_scale:
    type: float32
    doc: One element, or one for each index along `axis`, or one for each block.
  x_zero_point: {type: T, optional: true, doc: Of the shape of x_scale.}
outputs: {y: float32}
types: {T: [int8, uint8, int32]}
relation: InferDequantizeLinear
any_rank: true
permutation: PermuteDequantizeLinear
history:
  13:
    add:
      attributes:
        axis: {type: int, default: 1, doc: Ignored if there is only one scale.}
  19:
    add: {types: {T2: [float32, float16, bfloat16]}}
    change: {x_scale: T2, y: T2}
    widen: {T: float8}
  21:
    add:
      attributes:
        block_size:
          type: int
          min: 0
          default: 0
          doc: If not 0, so many neighbours along `axis` share a scale. The last block may be short.
    widen: {T: [int16, uint16, int4, uint4]}
  23:
    add:
      attributes:
        output_dtype:
          type: int
          min: 0
          max: 26
          default: 0
          doc: The number of an element type. 0 stands for that of the scale.
      types: {T3: [float32, float16, bfloat16]}
    change: {y: T3}
    widen: {T: float4e2m1}
  24: {widen: {T2: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
  28: {widen: {T: float6}}
kernels: {cpu: untyped, cuda: untyped}
