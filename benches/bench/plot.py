"""The speed-ups over peers as an SVG bar chart on a logarithmic axis."""

import math
from collections.abc import Sequence
from html import escape

from .rows import Row

LABELS, AXIS, RIGHT, TOP, ROW = 330, 380, 160, 34, 22
BAR, INK, FAINT = "#0072b2", "#222222", "#dddddd"


def svg(rows: Sequence[Row]) -> str:
    bars = [(row, row.ratio) for row in rows if row.is_speedup and row.ratio]
    ratios = [ratio for _, ratio in bars]
    low, high = min([1.0, *ratios]), max([10.0, *ratios]) * 1.1
    width, bottom = LABELS + AXIS + RIGHT, TOP + ROW * len(bars)

    def x(ratio: float) -> float:
        return LABELS + AXIS * math.log(ratio / low) / math.log(high / low)

    parts = [_text(LABELS, 18, "Times faster than the peer")]
    for tick in (digit * 10**power for power in range(5) for digit in (1, 2, 5)):
        if tick <= high:
            parts.append(f'<path d="M{x(tick):.1f} {TOP - 4}V{bottom}" stroke="{FAINT}"/>')
            parts.append(_text(x(tick), bottom + 16, f"{tick}×", "middle"))
    for place, (row, ratio) in enumerate(bars):
        y = TOP + ROW * place + ROW // 2
        line = f"M{x(1):.1f} {y}H{x(ratio):.1f}"
        parts.append(f'<path d="{line}" stroke="{BAR}" stroke-width="{ROW - 8}"/>')
        parts.append(_text(LABELS - 8, y + 4, row.work.replace("`", ""), "end"))
        note = f"{ratio:.1f}× {row.against.replace('`', '')}"
        parts.append(_text(x(max(ratio, 1)) + 6, y + 4, note))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 28}"'
        f' font-family="Helvetica, Arial, sans-serif" font-size="12" fill="{INK}">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
