op: RegexFullMatch
summary: Whether each string, as a whole, matches a regular expression.
since: 20
inputs: {X: string}
outputs: {Y: bool}
attributes:
  pattern: {type: string, default: "", doc: In the syntax of RE2.}
relation: same_as(X)
work: quadratic
kernels: {cpu: untyped}
