op: Where
summary: >
  Takes each element from `X` where `condition` is true and from `Y` elsewhere, with broadcasting.
since: 9
inputs: {condition: bool, X: T, Y: T}
outputs: {output: T}
types: {T: all_tensors}
relation: broadcast(condition, X, Y)
elementwise: true
elements: WhereElements
history:
  16: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
