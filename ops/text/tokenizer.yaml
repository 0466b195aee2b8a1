op: Tokenizer
domain: com.microsoft
summary: Cuts each string into tokens, which lie along a new last axis.
since: 1
inputs:
  X: {type: string, rank: 1..2}
outputs: {Y: string}
attributes:
  tokenexp: {type: string, doc: "A token is the longest match of this, in the syntax of RE2. A dot alone is any character."}
  separators:
    type: strings
    doc: Or else tokens are cut at the matches of each of these in turn. One that is empty and alone cuts between all characters.
  mincharnum: {type: int, required: true, min: 1, doc: Tokens of fewer characters are dropped.}
  mark: {type: bool, required: true, doc: Puts the characters 2 and 3 around the tokens of each string.}
  pad_value: {type: string, required: true}
relation: InferTokenizer
sizes_outputs: true
kernels: {cpu: untyped}
