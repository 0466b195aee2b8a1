"""Draws a ratio for each model as a bar, in SVG."""

import math
from collections.abc import Mapping

# In pixels.
LEFT, TOP, PLOT, LABELS, STEP = 40, 34, 200, 96, 13
GRID = 0.25


def draw_chart(title: str, ratios: Mapping[str, float]) -> str:
    width = LEFT + STEP * len(ratios) + 10
    lines = math.ceil(max(1, *ratios.values()) / GRID)
    floor, scale = TOP + PLOT, PLOT / (lines * GRID)
    parts = [f'<text x="{LEFT}" y="18" font-size="13">{title}</text>']
    for level in (line * GRID for line in range(lines + 1)):
        y, colour = floor - level * scale, "#24292f" if level == 1 else "#d0d7de"
        parts.append(f'<path d="M{LEFT} {y:.0f}H{width - 10}" stroke="{colour}"/>')
        parts.append(f'<text x="{LEFT - 5}" y="{y + 4:.0f}" text-anchor="end">{level:g}</text>')
    for index, model in enumerate(sorted(ratios, key=ratios.__getitem__)):
        x, height = LEFT + STEP * index + 2, round(ratios[model] * scale)
        box = f'x="{x}" y="{floor - height}" width="{STEP - 3}" height="{height}"'
        place = f'transform="translate({x + 9} {floor + 5}) rotate(-90)" text-anchor="end"'
        parts += [f'<rect {box} fill="#1f6feb"/>', f"<text {place}>{model}</text>"]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{floor + LABELS}"'
            ' font-family="sans-serif" font-size="11" fill="#24292f">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
