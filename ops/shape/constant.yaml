op: Constant
summary: A tensor that an attribute gives.
since: 1
outputs: {output: T}
attributes:
  value: {type: tensor, required: true}
types: {T: floats}
relation: InferConstant
any_rank: true
history:
  9: {widen: {T: all_tensors}}
  11:
    add:
      attributes: {sparse_value: sparse_tensor}
    change: {value: {required: false}}
  12:
    add:
      attributes:
        value_int: int
        value_ints: {type: ints, nullable: true}
        value_float: float
        value_floats: {type: floats, nullable: true}
        value_string: string
        value_strings: {type: strings, nullable: true}
  13: {widen: {T: bfloat16}}
  19: {widen: {T: float8}}
  21: {widen: {T: [int4, uint4]}}
  23: {widen: {T: float4e2m1}}
  24: {widen: {T: float8e8m0}}
  25: {widen: {T: [int2, uint2]}}
expand: ExpandConstant
