op: MoveAxis
domain: tenon
summary: Moves one axis and keeps the others in order. Unlike Transpose, it suits any rank.
since: 1
inputs: {data: T}
outputs: {moved: T}
attributes:
  source: {type: axis, of: data, required: true}
  destination: {type: axis, of: data, required: true, doc: Its position in the output.}
types: {T: all_tensors}
relation: InferMoveAxis
kernels: {cpu: untyped, cuda: untyped}
