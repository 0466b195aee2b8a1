op: MaxUnpool
summary: Puts the results of MaxPool back where they came from, with zeros between.
since: 9
inputs:
  X: {type: T1, rank: 3..}
  I: {type: T2, rank: 3.., doc: "Where each value goes in the flattened output. The last one wins."}
  output_shape:
    type: T2
    rank: 1
    optional: true
    use: decides_shape
    doc: The shape that was pooled, through which the indices count.
outputs: {output: T1}
attributes:
  kernel_shape: {type: ints, min: 1, required: true}
  strides: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Those before each spatial axis, then those after each."}
types: {T1: floats, T2: int64}
relation: InferMaxUnpool
history:
  11:
    note: Spells out the default strides.
  22: {widen: {T1: bfloat16}}
kernels: {cpu: T1, cuda: T1}
