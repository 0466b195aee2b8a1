"""Draws each model's time on each engine as bars, in SVG."""

from collections.abc import Mapping

COLOURS = ("#1f6feb", "#8b949e", "#d0b98b")
# In pixels.
WIDTH, LEFT, TOP, BAR, GAP = 720, 130, 34, 11, 10


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{more}>{text}</text>'


def _bar(x: float, y: float, length: float, engine: int) -> str:
    size = f'width="{length:.0f}" height="{BAR - 1}"'
    return f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{COLOURS[engine]}"/>'


def draw_chart(seconds: Mapping[str, Mapping[str, float]], unit: str) -> str:
    """`seconds` is by model and then by engine. The bars of engine `unit` are equally long."""
    engines = list(dict.fromkeys(engine for times in seconds.values() for engine in times))
    longest = max(max(times.values()) / times[unit] for times in seconds.values())
    scale = (WIDTH - LEFT - 70) / longest
    parts = []
    for index, engine in enumerate(engines):
        x = LEFT + 130 * index
        parts += [_bar(x, 10, BAR, index), _text(x + BAR + 5, 19, engine)]
    y = TOP
    for model, times in seconds.items():
        parts.append(_text(LEFT - 8, y + BAR * len(times) / 2 + 3, model, ' text-anchor="end"'))
        for engine, time in times.items():
            length = scale * time / times[unit]
            label = _text(LEFT + length + 5, y + BAR - 2, f"{time * 1e3:.3g} ms", ' font-size="10"')
            parts += [_bar(LEFT, y, length, engines.index(engine)), label]
            y += BAR
        y += GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}"'
            ' font-family="sans-serif" font-size="12" fill="#24292f">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
