op: ArgMax
summary: The index of the maximum along an axis. As in NumPy, a NaN counts as the maximum.
since: 1
inputs: {data: T}
outputs: {reduced: int64}
attributes:
  axis: {type: axis, of: data, default: 0}
  keepdims: {type: bool, default: true, doc: Leaves the axis in place with extent 1.}
types: {T: numbers}
relation: InferArgMax
history:
  11:
    note: >-
      A negative axis counts from the back. Before, PyTorch could search a scalar along axis 0 or
      -1, which gives 0.
    upgrade: AnswerForScalar
  12:
    add:
      attributes:
        select_last_index:
          type: bool
          default: false
          doc: Gives a tie to the last index rather than the first.
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
