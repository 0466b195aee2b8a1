op: Xor
summary: Whether exactly one is true in each pair of elements, with broadcasting.
since: 1
inputs: {A: bool, B: bool}
outputs: {C: bool}
attributes:
  axis: int
  broadcast: {type: bool, default: false}
relation: broadcast(A, B)
elementwise: true
commutative: true
history:
  7:
    note: Broadcasts as NumPy does. Before, only `B` was broadcast, starting at `axis`.
    remove: [broadcast, axis]
    upgrade: AlignAtAxis
kernels: {cpu: untyped, cuda: untyped}
