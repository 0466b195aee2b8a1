op: DictVectorizer
domain: ai.onnx.ml
summary: The values of a map as one row, with a column for each word of a vocabulary.
since: 1
inputs:
  X: {type: T1, doc: Keys that the vocabulary lacks are ignored.}
outputs:
  Y: {type: T2, doc: "Of shape [1, C]. A word that the map lacks gives zero or an empty string."}
attributes:
  int64_vocabulary: ints
  string_vocabulary: strings
types:
  T1:
    - map(int64 to float32)
    - map(int64 to float64)
    - map(int64 to string)
    - map(string to float32)
    - map(string to float64)
    - map(string to int64)
  T2: [float32, float64, int64, string]
relation: InferDictVectorizer
any_rank: true
kernels: {cpu: untyped}
