op: Pad
summary: Adds elements at both ends of each axis. A negative pad removes some, before any are added.
since: 1
inputs: {data: T}
outputs: {output: T}
attributes:
  mode: {type: enum, values: [constant, reflect, edge], default: constant, doc: As in NumPy's `pad`.}
  paddings: {type: ints, required: true}
  value: {type: float, default: 0.0}
types: {T: floats}
relation: InferPad
permutation: PermutePad
history:
  2: {rename: {paddings: pads}}
  11:
    attribute_to_input:
      pads:
        type: int64
        rank: 1
        use: decides_shape
        doc: The amounts at the start of each axis, and then those at the end.
      value: {type: T, optional: true, as: constant_value, doc: One element. By default zero.}
    widen: {T: numbers}
  13: {widen: {T: [complex, bfloat16, bool, string]}}
  18:
    add:
      inputs:
        axes: {type: Tind, optional: true, rank: 1, use: decides_shape}
      types: {Tind: [int32, int64]}
  19:
    change: {mode: {values: [constant, reflect, edge, wrap]}}
  21: {widen: {T: [float8, int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
kernels: {cpu: untyped, cuda: untyped}
