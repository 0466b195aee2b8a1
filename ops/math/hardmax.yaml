op: Hardmax
summary: One at the first maximum along an axis, zero elsewhere.
since: 1
inputs: {input: T}
outputs: {output: T}
attributes:
  axis: {type: axis, of: input, default: 1}
types: {T: floats}
relation: same_as(input)
discontinuous: true
history:
  11:
    note: A negative axis counts from the back.
  13:
    note: Works along one axis. Before, the input was flattened to a matrix at `axis`.
    change: {axis: {default: -1}}
    widen: {T: bfloat16}
    upgrade: FlattenAroundAxis
kernels: {cpu: T, cuda: T}
