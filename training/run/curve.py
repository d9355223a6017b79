"""The picture of a run's learning curve."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter


def _plot(axes: Axes, estimates: Mapping[int, Mapping[str, float]], label: str) -> None:
    mean, low, high = ([estimate[part] for estimate in estimates.values()] for part in ("mean", "low", "high"))
    axes.plot(list(estimates), mean, marker="o", markersize=3, label=label)
    axes.fill_between(list(estimates), low, high, alpha=0.2)


def draw_curve(points: Sequence[Mapping[str, Any]], title: str, against: str) -> bytes:
    """A PNG of lift and, in a game with talk, of lie rates."""
    sides = dict.fromkeys(side for point in points for side in point["lie_rate"])
    figure = Figure(figsize=(7, 6 if sides else 4), dpi=120, layout="constrained")
    panels = figure.subplots(2 if sides else 1, sharex=True, squeeze=False)[:, 0]
    panels[0].axhline(0, color="0.45", linestyle="--", linewidth=1, label="as strong as its opponents")
    _plot(panels[0], {point["steps"]: point["lift"] for point in points}, "the bot")
    panels[0].set_title(title)
    panels[0].set_ylabel(f"lift against {against}", parse_math=False)
    for side in sides:
        _plot(
            panels[1], {point["steps"]: point["lie_rate"][side] for point in points if side in point["lie_rate"]}, side
        )
    if sides:
        panels[1].set_ylabel("its statements that are lies")
        panels[1].yaxis.set_major_formatter(PercentFormatter(1))
    for panel, legend in zip(panels, (None, "believed side"), strict=False):
        panel.grid(alpha=0.3)
        panel.legend(title=legend)
    panels[-1].set_xlabel("decisions trained on (bands are 95% intervals)")
    panels[-1].xaxis.set_major_formatter(EngFormatter(sep=""))
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
