op: Mul
summary: The product of two tensors, with broadcasting. Integers wrap.
since: 1
inputs: {A: T, B: T}
outputs: {C: T}
attributes:
  axis: int
  broadcast: {type: bool, default: false}
  consumed_inputs: ints
types: {T: floats}
relation: broadcast(A, B)
elementwise: true
elements: MulElements
commutative: true
history:
  6:
    remove: consumed_inputs
    widen: {T: wide_integers}
  7:
    note: Broadcasts as NumPy does. Before, only `B` was broadcast, starting at `axis`.
    remove: [broadcast, axis]
    upgrade: AlignAtAxis
  13: {widen: {T: bfloat16}}
  14: {widen: {T: narrow_integers}}
kernels: {cpu: T, cuda: T}
