op: Einsum
summary: >
  A sum of products in Einstein's notation, as NumPy's einsum. An extent of 1 broadcasts against
  the other operands, and integers wrap.
since: 12
inputs:
  Inputs: {type: T, variadic: true}
outputs: {Output: T}
attributes:
  equation:
    type: string
    required: true
    doc: >
      A letter for each axis, as in `ij,jk->ik`; letters that the output lacks are summed over.
      `...` stands for the remaining axes. Without an arrow, the output has those, and then the
      letters that occur once, capitals first and in alphabetical order.
types: {T: numbers}
relation: InferEinsum
work: quadratic
history:
  28: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: {by: T, only: floats}}
