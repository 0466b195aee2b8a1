op: CumSum
summary: The running sum along an axis. Integers wrap.
since: 11
inputs:
  x: {type: T, rank: 1..}
  axis: {type: T2, rank: 0..1, use: on_host, doc: One element. A negative axis counts from the back.}
outputs: {y: T}
attributes:
  exclusive: {type: bool, default: false, doc: Leaves each element out of its own sum.}
  reverse: {type: bool, default: false, doc: Sums from the end of the axis towards its start.}
types:
  T: [float32, float64, wide_integers]
  T2: [int32, int64]
relation: InferCumSum
history:
  14: {widen: {T: [float16, bfloat16]}}
kernels: {cpu: T, cuda: T}
