op: NonMaxSuppression
summary: For each image and class, takes boxes by falling score unless they overlap one it has taken.
since: 10
inputs:
  boxes: {type: float32, rank: 3, doc: "Of shape [batch, boxes, 4]."}
  scores:
    type: float32
    rank: 3
    doc: "Of shape [batch, classes, boxes]. Of equal scores the first wins, and a NaN never does."
  max_output_boxes_per_class: {type: int64, optional: true, use: on_host, doc: 0 by default.}
  iou_threshold:
    type: float32
    optional: true
    use: on_host
    doc: The most that an intersection may be of its union, from 0 to 1. 0 by default.
  score_threshold: {type: float32, optional: true, use: on_host, doc: A score must be above it.}
outputs:
  selected_indices: {type: int64, doc: "A row of [image, class, box] for each box that is taken."}
attributes:
  center_point_box:
    type: bool
    default: false
    doc: "A box is [x, y, width, height] about its center, rather than two opposite corners."
relation: InferNonMaxSuppression
sizes_outputs: true
work: quadratic
history:
  11:
    note: Spells out that an overlap equal to the threshold is allowed.
kernels: {cpu: untyped, cuda: untyped}
