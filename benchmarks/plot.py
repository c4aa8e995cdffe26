"""The methods' gains as a bar chart, in SVG."""

from collections.abc import Mapping

_LEFT, _WIDTH, _ROW, _TOP = 150, 460, 26, 34


def gains_plot(gains: Mapping[str, tuple[float, float]], paper: Mapping[str, float]) -> str:
    """A bar per method with a whisker of one standard deviation, and a dot for the paper's gain."""
    low = min(0, *(gain - spread for gain, spread in gains.values()))
    high = max(gain + spread for gain, spread in gains.values()) + 3

    def x(value: float) -> int:
        return round(_LEFT + _WIDTH * (value - low) / (high - low))

    shapes = [f'<text x="{_LEFT}" y="20">Gain in field F1 over base: bars here, dots in the paper</text>']
    for row, (name, (gain, spread)) in enumerate(sorted(gains.items(), key=lambda item: -item[1][0])):
        y = _TOP + row * _ROW + _ROW // 2
        shapes += [
            f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{name}</text>',
            f'<path d="M{x(0)} {y}H{x(gain)}" stroke="#9db8e0" stroke-width="16"/>',
            f'<path d="M{x(gain - spread)} {y}H{x(gain + spread)}" stroke="#1b2a41"/>',
            f'<text x="{x(max(gain + spread, paper.get(name, 0))) + 8}" y="{y + 4}">{gain:+.1f}</text>',
        ]
        shapes += [f'<circle cx="{x(paper[name])}" cy="{y}" r="4" fill="#b3401a"/>'] if name in paper else []
    size = f'width="{_LEFT + _WIDTH + 20}" height="{_TOP + len(gains) * _ROW + 10}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
