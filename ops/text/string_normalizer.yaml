op: StringNormalizer
summary: Drops the strings that are stop words, and changes the case of the rest.
since: 10
inputs:
  X: {type: string, rank: 1..2, doc: "Of shape [C] or [1, C]."}
outputs:
  Y: {type: string, doc: "If no string is left, it holds one that is empty."}
attributes:
  case_change_action:
    type: enum
    values: [NONE, LOWER, UPPER]
    default: NONE
    doc: One character becomes one character, so ß stays as it is.
  is_case_sensitive: {type: bool, default: false, doc: Whether a stop word must match in case.}
  locale:
    type: string
    doc: It need not be installed. Turkish and Azeri keep the dot of i; all others are alike.
  stopwords: strings
relation: InferStringNormalizer
sizes_outputs: true
kernels: {cpu: untyped}
