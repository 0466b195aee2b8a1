op: Equal
summary: Whether `A == B` for each pair of elements, with broadcasting. NaN gives false.
since: 1
inputs: {A: T, B: T}
outputs: {C: bool}
attributes:
  axis: int
  broadcast: {type: bool, default: false}
types: {T: [int32, int64, bool]}
relation: broadcast(A, B)
elementwise: true
elements: EqualElements
commutative: true
history:
  7:
    note: Broadcasts as NumPy does. Before, only `B` was broadcast, starting at `axis`.
    remove: [broadcast, axis]
    upgrade: AlignAtAxis
  11: {widen: {T: numbers}}
  13: {widen: {T: bfloat16}}
  19: {widen: {T: string}}
kernels: {cpu: T, cuda: T}
