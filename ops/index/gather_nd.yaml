op: GatherND
summary: Picks one slice for each tuple of leading coordinates.
since: 11
inputs:
  data: {type: T, rank: 1..}
  indices: {type: int64, rank: 1.., doc: The tuples lie along its last axis.}
outputs: {output: T}
types: {T: all_tensors}
relation: InferGatherND
history:
  12:
    add:
      attributes:
        batch_dims: {type: int, default: 0, min: 0, doc: How many leading axes the inputs share.}
  13: {widen: {T: bfloat16}}
  29:
    add:
      types: {Tind: [int32, int64]}
    change: {indices: Tind}
kernels: {cpu: untyped, cuda: untyped}
