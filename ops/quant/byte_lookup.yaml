op: ByteLookup
domain: tenon
summary: Replaces each byte by its entry in a table.
since: 1
inputs:
  X: {type: T1, use: reusable}
  table: {type: T2, rank: 1, doc: "Of 256 entries, indexed by a byte's bits. So an int8 of -1 takes the last."}
outputs: {Y: T2}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
relation: InferByteLookup
kernels: {cpu: untyped}
