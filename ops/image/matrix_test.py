import numpy as np

from testing.cases import constant
from testing.matrix import Matrix

matrix = Matrix(__file__)


def data_type(cell):
    return cell.version.inputs[0].type


def with_midpoints(cell):
    """Two rows of three pixels, of which the middle one is the mean of its neighbours."""
    name = data_type(cell)
    if cell.element(name) == "bool":
        return np.array([[[[True] * 3, [False] * 3]]])
    ends = np.round(cell.tensor(name, (2, 1, 1, 2, 1), 0, 20).astype(np.complex128))
    rows = np.concatenate([2 * ends[0], ends[0] + ends[1], 2 * ends[1]], axis=-1)
    return (rows if "complex" in cell.element(name) else rows.real).astype(cell.dtype(name))


@matrix.recipe("Resize", "Resample", "Upsample")
def resize(cell):
    def widen(x, mode, expected):
        """Doubles the width, with asymmetric coordinates."""
        scales = [1.0, 1.0, 1.0, 2.0]
        if cell.has("width_scale"):
            mode = mode.replace("linear", "bilinear")
            inputs, attributes = [x], {"height_scale": 1.0, "width_scale": 2.0}
        elif cell.has("scales"):
            inputs, attributes = [x], {"scales": scales}
        elif cell.has("nearest_mode"):
            inputs = [x, cell.tensor("T2", [0]), np.float32(scales)]
            attributes = {"coordinate_transformation_mode": "asymmetric"}
        else:
            inputs, attributes = [x, np.float32(scales)], {}
        return cell.node(inputs, mode=mode, expected=[expected], **attributes)

    x = cell.tensor(data_type(cell), (2, 1, 2, 3))
    yield widen(x, "nearest", x.repeat(2, axis=-1))
    if cell.has("nearest_mode"):
        roi = np.array([0, 0, 0, 1, 1, 1, 1, 0.5], cell.dtype("T2"))
        crop = {"coordinate_transformation_mode": "tf_crop_and_resize"}
        inputs = [x, roi, constant([], np.float32), constant([2, 1, 2, 2])]
        yield cell.node(inputs, expected=[x[..., [2, 1]]], **crop)
    if x.dtype != object:
        rows = with_midpoints(cell)
        yield widen(rows[..., ::2], "linear", rows[..., [0, 1, 2, 2]])


@matrix.recipe("GridSample")
def grid_sample(cell):
    grid = np.array([[[[1, -1], [-1, 1]]]], cell.dtype("T2"))
    x = cell.tensor("T1", (1, 2, 2, 3))
    corners = x[:, :, [[0, 1]], [[2, 0]]]
    yield cell.node([x, grid], mode="nearest", align_corners=1, expected=[corners])
    if x.dtype != object:
        rows = with_midpoints(cell)
        grid = np.array([[[[0, -1], [0, 1]]]], grid.dtype)
        yield cell.node([rows[..., ::2], grid], align_corners=1, expected=[rows[..., None, :, 1]])


@matrix.recipe("ChannelLastGridSample")
def channel_last_grid_sample(cell):
    x = cell.tensor("T", (1, 2, 2, 3))
    grid = np.array([[[[1, -1], [0, 0]]]], x.dtype)
    y = np.stack([x[:, 0, 1], x.mean((1, 2))], 1)[:, None]
    yield cell.node([x, grid], align_corners=1, expected=[y])
    weights = np.array([[[[2, -1]]]], x.dtype)
    yield cell.node([x, grid, weights], align_corners=1, expected=[2 * y[:, :, :1] - y[:, :, 1:]])


@matrix.recipe("AffineGrid")
def affine_grid(cell):
    # Extents that are powers of two keep every coordinate exact in an engine that uses float32.
    for axes, size in (2, [2, 1, 2, 4]), (3, [2, 1, 4, 2, 4]):
        theta = cell.random.integers(-4, 5, (2, axes, axes + 1)).astype(cell.dtype("T1"))
        yield cell.node([theta, size])


@matrix.recipe("RoiAlign")
def roi_align(cell):
    rois = np.array([[0, 1, 4, 3], [1.5, 0, 3.5, 4]], cell.dtype("T1"))
    yield cell.node([cell.tensor("T1", (2, 3, 5, 5)), rois, [1, 0]], output_width=2)


@matrix.recipe("MaxRoiPool")
def max_roi_pool(cell):
    x = cell.tensor("T", (2, 3, 4, 5))
    rois = np.array([[1, 1, 0, 4, 2]], x.dtype)
    bins = x[1:, :, :3, 1:].reshape(1, 3, 1, 3, 2, 2)
    yield cell.node([x, rois], pooled_shape=[1, 2], expected=[bins.max(axis=(3, 5))])


@matrix.recipe("NonMaxSuppression")
def suppression(cell):
    boxes, scores = cell.tensor("float32", (2, 9, 4)), cell.tensor("float32", (2, 2, 9))
    yield cell.node([boxes, scores, [4], np.float32([0.2]), np.float32([-1])])


@matrix.recipe("ImageDecoder")
def decoder(cell):
    cell.impossible("Tenon has no image codecs")


test_matrix = matrix.test()
