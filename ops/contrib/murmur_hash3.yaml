op: MurmurHash3
domain: com.microsoft
summary: The 32-bit MurmurHash3 of each element's bytes, as scikit-learn's hashing vectorisers use it.
since: 1
inputs: {X: T1}
outputs: {Y: T2}
attributes:
  seed: {type: int, default: 0}
  positive: {type: bool, default: true, doc: "Y is uint32, and otherwise int32."}
types:
  T1: [wide_integers, float32, float64, string]
  T2: [int32, uint32]
relation: InferMurmurHash3
any_rank: true
kernels: {cpu: untyped}
