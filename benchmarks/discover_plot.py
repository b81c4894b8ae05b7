"""Draws the discovery benchmark as SVG: a small panel for each strategy, with the others behind it in grey."""

from __future__ import annotations

COLUMNS, WIDTH, HEIGHT, LEFT, TOP, GAP = 4, 170, 100, 40, 64, 42


def plot(curves: dict[str, list[float]]) -> str:
    """Each curve holds harvest rates at even steps of the budget."""
    rows = -(-len(curves) // COLUMNS)
    width, height = LEFT + COLUMNS * (WIDTH + GAP), TOP + rows * (HEIGHT + GAP + 10)
    panels = "\n".join(_panel(number, name, curves) for number, name in enumerate(curves))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" '
        f'font-size="11" fill="#333"><rect width="{width}" height="{height}" fill="#fff"/>\n'
        f'<text x="{LEFT}" y="24" font-size="14">Harvest rate (relevant / fetched) against pages fetched, '
        f"as a multiple of the relevant pages</text>\n{panels}\n</svg>\n"
    )


def _panel(number: int, name: str, curves: dict[str, list[float]]) -> str:
    x, y = LEFT + number % COLUMNS * (WIDTH + GAP), TOP + number // COLUMNS * (HEIGHT + GAP + 10)
    lines = [*(_line(curve, "#ddd", 1) for curve in curves.values()), _line(curves[name], "#0b62a4", 2)]
    ticks = [f'<text x="{WIDTH * at // 2}" y="{HEIGHT + 14}" text-anchor="middle">{at}×</text>' for at in range(3)]
    ticks += [f'<text x="-4" y="{HEIGHT * (2 - at) // 2 + 4}" text-anchor="end">{at * 50}%</text>' for at in range(3)]
    frame = f'<path d="M0 0V{HEIGHT}H{WIDTH}" fill="none" stroke="#888"/><text y="-8" font-weight="bold">{name}</text>'
    return f'<g transform="translate({x} {y})">{"".join([*lines, frame, *ticks])}</g>'


def _line(curve: list[float], colour: str, weight: int) -> str:
    points = " ".join(f"{WIDTH * at / len(curve):.0f},{HEIGHT * (1 - rate):.0f}" for at, rate in enumerate(curve, 1))
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{weight}"/>'
