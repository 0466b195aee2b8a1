op: DynamicTimeWarping
domain: com.microsoft
summary: The cheapest path from the first element of a matrix to its last, as Whisper times its words.
since: 1
inputs:
  input: {type: float32, rank: 2..3, doc: "Of shape [rows, columns] or [1, rows, columns]."}
outputs:
  output: {type: int32, doc: "The row of each point, and below them its column."}
relation: InferDynamicTimeWarping
sizes_outputs: true
kernels: {cpu: untyped}
