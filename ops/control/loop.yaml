op: Loop
summary: Runs a graph again and again, carrying state from trip to trip and stacking what each emits.
since: 1
inputs:
  M: {type: int64, optional: true, use: on_host, doc: The most trips to make.}
  cond:
    type: bool
    optional: true
    use: on_host
    doc: Whether to start, true by default. The body's condition ends the loop with or without it.
  v_initial: {type: V, variadic: true, mixed: true, doc: The state. Its shapes may change.}
outputs:
  v_final_and_scan_outputs: {type: V, variadic: true, mixed: true}
attributes:
  body:
    type: graph
    required: true
    doc: From the trip's number, the condition and the state to the next condition, the next state and the tensors to stack.
types: {V: all_tensors}
relation: InferLoop
any_rank: true
history:
  11: {change: {v_initial: {at_least: 0}}}
  13: {widen: {V: [sequence(all_tensors), not sequence(bfloat16)]}}
  16: {widen: {V: [bfloat16, sequence(bfloat16), optional(all_tensors), optional(sequence(all_tensors))]}}
  19: {widen: {V: [float8, sequence(float8), optional(float8)]}}
  21: {widen: {V: [int4, uint4, sequence(int4), sequence(uint4), optional(int4), optional(uint4)]}}
  23: {widen: {V: [float4e2m1, sequence(float4e2m1), optional(float4e2m1)]}}
  24: {widen: {V: [float8e8m0, sequence(float8e8m0), optional(float8e8m0)]}}
  25: {widen: {V: [int2, uint2, sequence(int2), sequence(uint2), optional(int2), optional(uint2)]}}
kernels: {portable: untyped}
sizes_outputs: true
