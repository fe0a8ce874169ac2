"""Charts as PNG, each with a text that says the same to someone who cannot see it.

They are small with large type, so that they read on a phone. Series differ in marker or hatching
as well as in colour, and the colours are Okabe and Ito's, which colour-blind readers tell apart.
"""

import io
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from adscope.core.labels import Label, Side

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#666666"
_LABEL_STYLES = {
    Label.RELEVANT: (BLUE, 0.5, ""),
    Label.NON_RELEVANT: (ORANGE, 0.15, "////"),
    Label.WATCH: (GREY, 0.0, ""),
}
_SIDE_STYLES = {Side.INCLUDE: (BLUE, "o-"), Side.EXCLUDE: (ORANGE, "s--")}
_MOST_RATERS_WITH_NUMBERS = 9
_LONGEST_NAME = 14
# matplotlib's font and text caches are shared between figures and are not thread-safe.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    alt_text: str
    png: bytes
    # How to read it, where that needs saying.
    caption: str = ""


def heat_map(names: Sequence[str], kappas: Mapping[tuple[int, int], float]) -> Chart:
    """Cohen's kappa for each pair. A key holds two places in `names`, the earlier first."""
    title = "Who agrees with whom"
    grid = np.full((len(names) - 1, len(names) - 1), np.nan)
    for (first, second), kappa in kappas.items():
        grid[second - 1, first] = kappa
    short, key = _axis_names(names)
    roomy = len(names) <= _MOST_RATERS_WITH_NUMBERS
    with _drawing(title, height=4.2) as (axes, png):
        image = axes.imshow(grid, cmap="Blues", vmin=0, vmax=1)
        # A name may hold dollar signs, which would otherwise be read as a formula.
        axes.set_xticks(range(len(grid)), short[:-1], parse_math=False, rotation=45, ha="right")
        axes.set_yticks(range(len(grid)), short[1:], parse_math=False)
        axes.tick_params(labelsize=min(10, 150 / len(names)))
        axes.spines[:].set_visible(False)
        for row, column in np.transpose(np.tril_indices(len(grid) if roomy else 0)).tolist():
            kappa = grid[row, column]
            text = "not\nyet" if np.isnan(kappa) else f"{kappa:z.2f}"
            colour = "white" if kappa > 0.6 else "black"
            size = min(13, 58 / len(grid))
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
        scale = axes.figure.colorbar(image, ax=axes, location="bottom", shrink=0.8, aspect=30)
        scale.set_ticks([0, 0.5, 1], labels=["0: chance\nor worse", "Cohen's kappa", "1: always"])
    ranked = sorted(kappas, key=kappas.__getitem__)
    said = [f"{names[a]} and {names[b]}, {kappas[a, b]:z.2f}" for a, b in ranked]
    alt_text = f"Heat map of Cohen's kappa for each pair. Highest: {said[-1]}. Lowest: {said[0]}."
    return Chart("pairs.png", title, alt_text, png.getvalue(), f"Darker pairs agree more.{key}")


def kappa_over_time(kappas: Mapping[date, float], step: str) -> Chart:
    """The team's kappa for each `step` (day, week or month), by the day that it starts."""
    title = f"Team agreement, {step} by {step}"
    with _drawing(title) as (axes, png):
        axes.plot(_days(kappas), list(kappas.values()), "o-", color=BLUE, markersize=4)
        axes.set_ylim(min(0, *kappas.values()) - 0.05, 1.05)
        axes.set_ylabel("Fleiss' kappa (0 is chance)")
        words = axes.secondary_yaxis("right")
        bands = ["slight", "fair", "moderate", "substantial", "almost\nperfect"]
        words.set_yticks([0.1, 0.3, 0.5, 0.7, 0.9], bands, color=GREY)
        words.tick_params(length=0)
        _date_axis(axes, list(kappas))
    course = _course({day: f"{kappa:z.2f}" for day, kappa in kappas.items()})
    alt_text = f"Line chart of the team's kappa by {step}: {course}."
    return Chart("kappa.png", title, alt_text, png.getvalue())


def approval_over_time(rates: Mapping[Side, Mapping[date, float]], step: str) -> Chart:
    """The share of votes that approved each pane's suggestions, for each `step`."""
    title = f"Suggestions approved, {step} by {step}"
    with _drawing(title) as (axes, png):
        for side, series in rates.items():
            colour, line = _SIDE_STYLES[side]
            values = list(series.values())
            axes.plot(_days(series), values, line, color=colour, markersize=4, label=f"to {side}")
        axes.set_ylim(-0.05, 1.05)
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.set_ylabel("Share of votes")
        axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)
        _date_axis(axes, [day for series in rates.values() for day in series])
    courses = " ".join(
        f"To {side}: {_course({day: f'{rate:.0%}' for day, rate in series.items()})}."
        for side, series in rates.items()
    )
    alt_text = f"Line chart of how often suggestions were approved, by {step}. {courses}"
    return Chart("approval.png", title, alt_text, png.getvalue())


def rsv_by_label(scores: Mapping[Label, Sequence[float]]) -> Chart:
    """How each label's scores are spread. Shares, so that a rare label is as visible as any."""
    title = "Scores by label"
    # A few extreme scores would squeeze all the others into one bar, so they join the end bars.
    ranges = np.array([np.percentile(values, [1, 99]) for values in scores.values()])
    edges = np.histogram_bin_edges(ranges, bins=24)
    with _drawing(title) as (axes, png):
        for label, values in scores.items():
            colour, opacity, hatch = _LABEL_STYLES[label]
            shares = np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0] / len(values)
            bars = axes.stairs(shares, edges, fill=True, label=f"{label} ({len(values):,})")
            bars.set(facecolor=(colour, opacity), edgecolor=colour, hatch=hatch, linewidth=1)
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.set_xlabel("Score (RSV): higher is more relevant")
        axes.set_ylabel("Share of the label's queries")
        axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)
    middles = "; ".join(
        f"{label}, {np.median(values):z.1f} ({len(values):,} in all)"
        for label, values in scores.items()
    )
    alt_text = f"Histogram of the queries' scores (RSV) by label. Typical score: {middles}."
    caption = (
        "Relevant queries should score to the right of non-relevant ones. AdScope has learned "
        "from these, so expect more overlap on new queries."
    )
    return Chart("scores.png", title, alt_text, png.getvalue(), caption)


@contextmanager
def _drawing(title: str, height: float = 3.2) -> Iterator[tuple["Axes", io.BytesIO]]:
    """Axes to draw on, and the buffer that holds the picture once the block has ended."""
    from matplotlib.figure import Figure

    with _DRAWING:
        figure = Figure(figsize=(4.4, height), dpi=200, layout="constrained")
        figure.suptitle(title, fontweight="bold")
        axes, png = figure.subplots(), io.BytesIO()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes, png
        figure.savefig(png, format="png")


def _axis_names(names: Sequence[str]) -> tuple[list[str], str]:
    """Short names, and a key to those that became numbers because the font lacks their script."""
    from matplotlib.font_manager import findfont, get_font

    with _DRAWING:
        glyphs = get_font(findfont("DejaVu Sans")).get_charmap()
    short, key = [], ""
    for number, name in enumerate(names, 1):
        if all(ord(letter) in glyphs for letter in name):
            short.append(name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…")
        else:
            short.append(f"No. {number}")
            key += f" No. {number} is {name}."
    return short, key


def _days(series: Mapping[date, float]) -> list[int]:
    return [day.toordinal() for day in series]


def _date_axis(axes: "Axes", days: Sequence[date]) -> None:
    ordered = sorted(set(days))
    ticks = ordered[:: -(-len(ordered) // 4)]
    with_year = (ordered[-1] - ordered[0]).days > 300
    names = [f"{day:%b %Y}" if with_year else _day_name(day) for day in ticks]
    axes.set_xticks([day.toordinal() for day in ticks], names)
    axes.grid(axis="y", color="#DDDDDD")


def _day_name(day: date) -> str:
    return f"{day.day} {day:%b}"


def _course(values: Mapping[date, str]) -> str:
    """The last few points of a line, in words."""
    return ", ".join(f"{value} ({_day_name(day)})" for day, value in list(values.items())[-6:])
