op: TfIdfVectorizer
summary: Counts, in each row of tokens, the n-grams of a pool.
since: 9
inputs:
  X: {type: T, rank: 0..2}
outputs: {Y: float32}
attributes:
  max_gram_length: {type: int, min: 1, required: true}
  max_skip_count:
    type: int
    min: 0
    required: true
    doc: The tokens of an n-gram are evenly spaced, with up to this many between neighbours.
  min_gram_length: {type: int, min: 1, required: true}
  mode:
    type: enum
    values: [TF, IDF, TFIDF]
    required: true
    doc: The count; the weight, if the count is not zero; or their product.
  ngram_counts:
    type: ints
    min: 0
    required: true
    doc: Where in the pool the 1-grams start, where the 2-grams do, and so on.
  ngram_indexes: {type: ints, min: 0, required: true, doc: The column of each n-gram of the pool.}
  pool_int64s: ints
  pool_strings: strings
  weights:
    type: floats
    doc: >-
      One for each n-gram in the order of the pool, or none for all ones. N-grams that share a column
      have the weight of the first.
types: {T: [int32, int64, string]}
relation: InferTfIdfVectorizer
any_rank: true
work: quadratic
kernels: {cpu: untyped}
