op: Pow
summary: >
  `X` to the power of `Y`, with broadcasting. Whole powers of integers are exact and wrap, and other
  powers of integers round towards zero.
since: 1
inputs: {X: T, Y: T}
outputs: {Z: T}
attributes:
  axis: int
  broadcast: {type: bool, default: false}
types: {T: floats}
relation: broadcast(X, Y)
elementwise: true
history:
  7:
    note: Broadcasts as NumPy does. Before, only `Y` was broadcast, starting at `axis`.
    remove: [broadcast, axis]
    upgrade: AlignAtAxis
  12:
    add: {types: {T1: numbers}}
    change: {Y: T1}
    widen: {T: [int32, int64]}
  13: {widen: {T: bfloat16}}
  15: {widen: {T1: bfloat16}}
kernels: {cpu: T, cuda: T}
