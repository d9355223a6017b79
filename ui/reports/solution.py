"""A solution as a page, with its convergence drawn without a plotting library."""

import math
from collections.abc import Mapping, Sequence

from hiddenroles.common.results import Results
from hiddenroles.evaluation.exact.listing import Line, by_point
from hiddenroles.ui.reports.captions import options_text
from hiddenroles.ui.reports.html import Html, document, paragraph, section, table, text

_LEFT, _TOP, _WIDTH, _HEIGHT = 70, 30, 540, 250
_DECADES = 6  # of NashConv below 10; less is drawn at the floor
_COLOURS = {"current": "#e08a80", "average": "#5b9bd5", "best": "#1d2333"}


def _convergence(curve: Sequence[Mapping[str, float]]) -> Html:
    across = max(1, math.ceil(math.log10(curve[-1]["iteration"])))

    def x(iteration: float) -> float:
        return round(_LEFT + _WIDTH * math.log10(iteration) / across, 1)

    def y(nash_conv: float) -> float:
        return round(_TOP - _HEIGHT * math.log10(min(1, max(nash_conv / 10, 10**-_DECADES))) / _DECADES, 1)

    bottom, parts = _TOP + _HEIGHT, []
    for level in (10 ** (1 - decade) for decade in range(_DECADES + 1)):
        parts.append(f'<path d="M{_LEFT} {y(level)}h{_WIDTH}" stroke="#e3e7f0"/>')
        parts.append(f'<text x="{_LEFT - 6}" y="{y(level) + 4}" text-anchor="end">{level:g}</text>')
    for mark in (10**decade for decade in range(across + 1)):
        parts.append(f'<path d="M{x(mark)} {_TOP}v{_HEIGHT}" stroke="#e3e7f0"/>')
        parts.append(f'<text x="{x(mark)}" y="{bottom + 16}" text-anchor="middle">{mark:,}</text>')
    for index, (name, colour) in enumerate(_COLOURS.items()):
        points, key = " ".join(f"{x(at['iteration'])},{y(at[name])}" for at in curve), _LEFT + 90 * index
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>')
        parts.append(
            f'<path d="M{key} 12h20" stroke="{colour}" stroke-width="2"/><text x="{key + 25}" y="16">{name}</text>'
        )
    parts.append(f'<text x="{_LEFT + _WIDTH / 2}" y="{bottom + 34}" text-anchor="middle">iterations</text>')
    parts.append(
        f'<text transform="translate(14 {_TOP + _HEIGHT / 2}) rotate(-90)" text-anchor="middle">NashConv</text>'
    )
    return Html(
        f'<svg viewBox="0 0 640 {bottom + 42}" style="max-width: 640px" role="img" '
        f'aria-label="NashConv against iterations">{"".join(parts)}</svg>'
    )


def solution_page(title: str, results: Results, lines: Sequence[Line]) -> bytes:
    seats = [(agent, [text(f"{v:+.4f}") for v in seat.values()]) for agent, seat in results["by_seat"].items()]
    header = ("knows", "share of games", "plays")
    strategy = [
        section(point, "", table(header, [(knows, [*map(text, cells)]) for knows, *cells in rows]))
        for point, rows in by_point(lines)
    ]
    return document(
        f"Solution: {title}",
        paragraph(options_text(results)),
        section(
            f"NashConv {results['nash_conv']:.6f}",
            "The sum of what each seat would gain by its best response, computed exactly. With three or more seats "
            "the solver has no guarantee, and another seed may reach another equilibrium.",
            table(("seat", "reward", "with a best response", "gain"), seats),
        ),
        section(
            "Convergence",
            f"{results['iterations']:,} iterations from seed {results['seed']}. The best strategy seen is kept. "
            "Below, its moves are averaged over what the seat may have heard; strategy.csv has every case.",
            _convergence(results["curve"]),
        ),
        *strategy,
    )
