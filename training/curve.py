"""The picture of a run's learning curve."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from hiddenroles.evaluation import Estimate


def draw_curve(points: Sequence[tuple[int, Estimate]], title: str, against: str) -> bytes:
    """A PNG of lift against steps."""
    steps, lifts = zip(*points, strict=True)
    figure = Figure(figsize=(7, 4), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="0.45", linestyle="--", linewidth=1, label="as strong as its opponents")
    axes.plot(steps, [lift.mean for lift in lifts], marker="o", markersize=3, label="the bot")
    axes.fill_between(
        steps, [lift.low for lift in lifts], [lift.high for lift in lifts], alpha=0.2, label="95% interval"
    )
    axes.set_title(title)
    axes.set_xlabel("decisions trained on")
    axes.set_ylabel(f"lift against {against}", parse_math=False)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
