op: If
summary: The outputs of whichever of two graphs a condition picks. The other does not run.
since: 1
inputs:
  cond: {type: bool, use: on_host, doc: Holds one element.}
outputs:
  outputs: {type: V, variadic: true, mixed: true}
attributes:
  then_branch: {type: graph, required: true}
  else_branch: {type: graph, required: true}
types: {V: all_tensors}
relation: InferIf
any_rank: true
history:
  11:
    note: The branches may give different shapes.
  13: {widen: {V: [sequence(all_tensors), not sequence(bfloat16)]}}
  16: {widen: {V: [bfloat16, sequence(bfloat16), optional(all_tensors), optional(sequence(all_tensors))]}}
  19: {widen: {V: [float8, sequence(float8), optional(float8)]}}
  21: {widen: {V: [int4, uint4, sequence(int4), sequence(uint4), optional(int4), optional(uint4)]}}
  23: {widen: {V: [float4e2m1, sequence(float4e2m1), optional(float4e2m1)]}}
  24: {widen: {V: [float8e8m0, sequence(float8e8m0), optional(float8e8m0)]}}
  25: {widen: {V: [int2, uint2, sequence(int2), sequence(uint2), optional(int2), optional(uint2)]}}
kernels: {portable: untyped}
sizes_outputs: true
