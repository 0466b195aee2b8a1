op: ImageScaler
domain: onnxruntime
summary: Scales images of shape [batch, channels, height, width], and adds a bias to each channel.
since: 1
inputs:
  input: {type: T, rank: 4}
outputs: {output: T}
attributes:
  scale: {type: float, default: 1}
  bias: {type: floats, required: true}
types: {T: floats}
relation: InferImageScaler
expand: ExpandImageScaler
