"""The trade-off between bad rows let through and good ones blocked, as an SVG that needs nothing else."""

from collections.abc import Sequence
from html import escape
from itertools import cycle

from sumgate.calibration.results import Calibration
from sumgate.report.terminal import plain

_LEFT, _TOP, _SIDE = 70, 50, 400
# The Okabe-Ito palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MOST_LABELLED = 11


def trade_off_plot(calibration: Calibration) -> str:
    drawn = [result for result in calibration.sets if result.curve]
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        _label(_LEFT, 22, f"{calibration.judge}: each line runs through every threshold"),
        _label(_LEFT, 38, "A dot marks the judge's present decisions. Nearer the lower left corner is better."),
        _label(_LEFT + _SIDE / 2, _TOP + _SIDE + 40, "Good rows blocked", 'text-anchor="middle"'),
        _label(-_TOP - _SIDE / 2, 20, "Bad rows let through", 'text-anchor="middle" transform="rotate(-90)"'),
        _line([(0, 1), (1, 0)], 'stroke="#999" stroke-dasharray="4"'),
    ]
    for share in (step / 5 for step in range(6)):
        x, y = _place(share, share)
        parts += [
            _line([(share, 0), (share, 1)], 'stroke="#ddd"'),
            _line([(0, share), (1, share)], 'stroke="#ddd"'),
            _label(x, _TOP + _SIDE + 18, f"{share:.0%}", 'text-anchor="middle"'),
            _label(_LEFT - 8, y + 4, f"{share:.0%}", 'text-anchor="end"'),
        ]
    for number, (result, colour) in enumerate(zip(drawn, cycle(_COLOURS))):
        dashes = "6 3" if number >= len(_COLOURS) else "none"
        stroke = f'stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        x, y = _place(result.figures["good_blocked"].value or 0, result.figures["bad_let_through"].value or 0)
        key = 0.97 - 0.05 * number
        parts += [
            _line([*((cut.good_blocked, cut.bad_let_through) for cut in result.curve), (1, 0)], stroke),
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="{colour}"/>',
            _line([(1.04, key), (1.1, key)], stroke),
            _label(*_place(1.12, key - 0.01), f"{plain(result.dataset, 24)} ({result.aspect})"),
        ]
        for cut in result.curve[1:] if len(result.curve) <= _MOST_LABELLED else ():
            x, y = _place(cut.good_blocked, cut.bad_let_through)
            parts.append(_label(x + 6, y - 5, f"≥{cut.threshold:g}", f'fill="{colour}" font-size="11"'))
    height = _TOP + max(_SIDE, 20 * len(drawn)) + 65
    for suggestion in calibration.suggestions:
        parts.append(_label(_LEFT, height, suggestion.headline))
        height += 18
    frame = f'viewBox="0 0 780 {height}" width="780" font-family="sans-serif" font-size="13" role="img"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>\n' + "\n".join(parts) + "\n</svg>\n"


def _place(blocked: float, let_through: float) -> tuple[float, float]:
    return _LEFT + _SIDE * blocked, _TOP + _SIDE * (1 - let_through)


def _line(shares: Sequence[tuple[float, float]], style: str) -> str:
    points = " ".join("{:.1f},{:.1f}".format(*_place(*share)) for share in shares)
    return f'<polyline points="{points}" fill="none" {style}/>'


def _label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(plain(text))}</text>'
