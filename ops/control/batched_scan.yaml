op: BatchedScan
domain: tenon
summary: A Scan along axis 1 for each entry of axis 0, as Scan was at opset 8.
since: 1
inputs:
  lengths:
    type: int64
    optional: true
    rank: 1
    use: on_host
    doc: How many slices of each entry to scan. The rest of what is stacked is zero.
  inputs: {type: V, variadic: true, mixed: true, doc: The state and then the tensors to scan.}
outputs:
  outputs: {type: V, variadic: true, mixed: true}
attributes:
  body: {type: graph, required: true}
  num_scan_inputs: {type: int, required: true, min: 1}
  directions: {type: ints, min: 0, max: 1, doc: 1 starts at the entry's own last slice.}
types: {V: all_tensors}
relation: InferBatchedScan
any_rank: true
kernels: {portable: untyped}
sizes_outputs: true
