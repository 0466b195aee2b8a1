op: Scan
summary: Runs a graph on each slice of some tensors, carrying state along and stacking what it emits.
since: 8
inputs:
  sequence_lens: {type: int64, optional: true}
  initial_state_and_scan_inputs: {type: V, variadic: true, mixed: true}
outputs:
  final_state_and_scan_outputs: {type: V, variadic: true, mixed: true}
attributes:
  body:
    type: graph
    required: true
    doc: From the state and the slices to the next state and the tensors to stack. No shape may change between trips.
  num_scan_inputs: {type: int, required: true, min: 1}
  directions: {type: ints, min: 0, max: 1}
types: {V: all_tensors}
relation: InferScan
any_rank: true
history:
  9:
    note: Scans any axis. Before, axis 0 of every operand was a batch, and axis 1 was scanned.
    remove: sequence_lens
    rename: {directions: scan_input_directions}
    add:
      attributes:
        scan_input_axes: ints
        scan_output_axes: ints
        scan_output_directions: {type: ints, min: 0, max: 1, doc: 1 stacks from the back.}
    upgrade: KeepBatchAxis
  11:
    note: A negative axis counts from the back.
  16: {widen: {V: bfloat16}}
  19: {widen: {V: float8}}
  21: {widen: {V: [int4, uint4]}}
  23: {widen: {V: float4e2m1}}
  24: {widen: {V: float8e8m0}}
  25: {widen: {V: [int2, uint2]}}
kernels: {portable: untyped}
sizes_outputs: true
