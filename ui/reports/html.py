"""Self-contained HTML reports: tables whose cells plot an estimate, and histograms. All text is escaped here."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NewType

from hiddenroles.common.results import Interval, Results
from hiddenroles.ui.reports.captions import usage_lines

Html = NewType("Html", str)

_BAR_HEIGHT = 16
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2333; background: #fff; max-width: 72rem;
  margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2.2rem 0 .2rem; border-bottom: 1px solid #d5d9e3 }
p { color: #4d566e; margin: .3rem 0 .7rem; max-width: 52rem; overflow-wrap: anywhere }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem 1.2rem .2rem .3rem; text-align: left; white-space: nowrap }
tbody tr:nth-child(odd) { background: #f5f7fb } tbody th { font-weight: normal }
small { color: #626b83 } td svg { vertical-align: middle; margin-right: .5rem }
figure { display: inline-block; margin: .5rem 1.5rem .5rem 0 } svg text { font-size: 11px; fill: #4d566e }
.track { fill: #e3e7f0 } .bar { fill: #5b9bd5 } .below { fill: #e08a80 } .whisker { stroke: #1d2333; fill: none }
"""


def text(value: object) -> Html:
    return Html(escape(str(value)))


def paragraph(words: str) -> Html:
    return Html(f"<p>{escape(words)}</p>")


def section(title: str, explanation: str, *parts: Html) -> Html:
    return Html(f"<h2>{escape(title)}</h2>{paragraph(explanation)}{''.join(parts)}")


def folded(title: str, *parts: Html) -> Html:
    return Html(f"<details><summary>{escape(title)}</summary>{''.join(parts)}</details>")


def models_section(results: Results, *parts: Html) -> Html:
    """Owns up to the moves that were drawn for language models. It is empty if none played."""
    if not results["usage"]:
        return Html("")
    count = f"{results['replaced_games']:,} of the games had a random move played for want of a legal answer."
    return section("Language models", count, *map(paragraph, usage_lines(results["usage"])), *parts)


def figure(estimate: Interval | None, spec: str) -> Html:
    if estimate is None:
        return Html("<small>–</small>")
    return Html(f"{estimate['mean']:{spec}} <small>[{estimate['low']:{spec}}, {estimate['high']:{spec}}]</small>")


def reach(estimates: Iterable[Interval | None]) -> float:
    """The half-width of an axis that holds them all."""
    return max([0.01, *(abs(estimate[end]) for estimate in estimates if estimate for end in ("low", "high"))])


def shaded(content: Html, depth: float) -> Html:
    """A matrix's cell: red at a `depth` of -1, clear at 0 and blue at 1."""
    colour = "91 155 213" if depth > 0 else "224 138 128"
    return Html(
        f'<div style="padding: .2rem .5rem; background: rgb({colour} / {0.55 * abs(depth):.2f})">{content}</div>'
    )


def bar(
    estimate: Interval | None, lowest: float = 0.0, highest: float = 1.0, spec: str = ".1%", width: int = 150
) -> Html:
    """A bar from zero to the mean, with the interval as a whisker, and the figures beside it."""
    if estimate is None:
        return figure(None, spec)
    zero, mean, low, high = (
        width * (min(max(value, lowest), highest) - lowest) / (highest - lowest)
        for value in (0.0, estimate["mean"], estimate["low"], estimate["high"])
    )
    return Html(
        f'<svg width="{width}" height="{_BAR_HEIGHT}" aria-hidden="true">'
        f'<rect class="track" width="{width}" height="{_BAR_HEIGHT}"/>'
        f'<rect class="{"bar" if mean >= zero else "below"}" x="{min(zero, mean):.1f}" width="{abs(mean - zero):.1f}" '
        f'height="{_BAR_HEIGHT}"/><path class="whisker" d="M{low:.1f} 4v8m0-4H{high:.1f}m0-4v8"/></svg>'
        + figure(estimate, spec)
    )


def table(header: Sequence[str], rows: Sequence[tuple[str, Sequence[Html]]]) -> Html:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>" for name, cells in rows
    )
    return Html(f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>')


def histogram(caption: Html, counts: Mapping[int, int]) -> Html:
    width, height = 300, 110
    first, last, total = min(counts), max(counts), sum(counts.values())
    step = (last - first) // 30 + 1
    bins = [sum(counts.get(start + n, 0) for n in range(step)) for start in range(first, last + 1, step)]
    wide = min(width / len(bins), 40)
    bars = "".join(
        f'<rect class="bar" x="{index * wide:.1f}" y="{height + 14 - height * games / max(bins):.1f}" '
        f'width="{wide - 1:.1f}" height="{height * games / max(bins):.1f}"/>'
        for index, games in enumerate(bins)
    )
    labels = f'<text y="10">tallest bar: {max(bins) / total:.0%} of games</text><text y="{height + 28}">{first}</text>'
    if last > first:
        labels += f'<text x="{wide * len(bins):.1f}" y="{height + 28}" text-anchor="end">{last}</text>'
    return Html(
        f"<figure><figcaption>{caption}</figcaption>"
        f'<svg width="{width}" height="{height + 32}">{bars}{labels}</svg></figure>'
    )


def document(title: str, *parts: Html) -> bytes:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>{''.join(parts)}</html>\n"
    ).encode(errors="replace")
