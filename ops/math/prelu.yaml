op: PRelu
summary: Multiplies each negative element by its `slope`, which broadcasts to `X`.
since: 1
inputs: {X: T, slope: T}
outputs: {Y: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: broadcast_onto(X, slope)
elementwise: true
history:
  6: {remove: consumed_inputs}
  7:
    note: Broadcasts as NumPy does. Before, a vector held one slope for each channel, on axis 1.
    upgrade: AlignSlopeAtChannels
  9: {widen: {T: wide_integers}}
  16: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
