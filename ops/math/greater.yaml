op: Greater
summary: Whether `A > B` for each pair of elements, with broadcasting. NaN gives false.
since: 1
inputs: {A: T, B: T}
outputs: {C: bool}
attributes:
  axis: int
  broadcast: {type: bool, default: false}
types: {T: floats}
relation: broadcast(A, B)
elementwise: true
elements: GreaterElements
history:
  7:
    note: Broadcasts as NumPy does. Before, only `B` was broadcast, starting at `axis`.
    remove: [broadcast, axis]
    upgrade: AlignAtAxis
  9: {widen: {T: numbers}}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
