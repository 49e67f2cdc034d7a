"""The figures for papers. Each is laid out by arithmetic, as Matplotlib's own layout would double the stage's time."""

import io
import math
from collections.abc import Iterator
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import Patch

from tsuzuri.core.locations import package_file
from tsuzuri.report.contents import Contents
from tsuzuri.report.distributions import Distribution
from tsuzuri.report.steps import ShownStep
from tsuzuri.report.table import short, shown

WIDTH = 6.5
"""In inches: the text width of a one-column paper."""
DPI = 200
KEPT, REJECTED, ERRORS = "#3b6ea5", "#e08a2e", "#7a2048"

_FONT_SIZE = 7.5
_STYLE: dict[Any, object] = {
    "font.family": "IPAexGothic",
    "font.size": _FONT_SIZE,
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.5,
    "xtick.major.size": 2,
    "ytick.major.size": 0,
    "xtick.labelsize": 6.5,
    "ytick.labelsize": 6.5,
    # Publishers refuse the default, Type 3 fonts.
    "pdf.fonttype": 42,
}


def figure_files(contents: Contents) -> Iterator[tuple[str, bytes]]:
    """File names and their bytes."""
    fontManager.addfont(package_file("matplotlib_fontja", "fonts/ipaexg.ttf"))
    # After a reset, so that a matplotlibrc of the user's, say with text.usetex, changes nothing.
    with style.context(_STYLE, after_reset=True):
        for name, figure in _figures(contents):
            for suffix, metadata in (("pdf", {"CreationDate": None}), ("png", {})):
                file = io.BytesIO()
                figure.savefig(file, format=suffix, dpi=DPI, metadata=metadata)
                yield f"{name}.{suffix}", file.getvalue()


def _figures(contents: Contents) -> Iterator[tuple[str, Figure]]:
    for group in ("documents", "images"):
        if group in contents.groups and contents.groups[group][0].counts.entered:
            yield f"funnel_{group}", _funnel(contents.groups[group], group)
    for name, distributions in contents.distributions.items():
        # Signals that no threshold judges would double the time, and are on the page.
        if drawn := [each for each in distributions if each.tunings or name == "kept"]:
            yield name, _panels(drawn, "Images" if name == "signals_images" else "Documents")


def _funnel(steps: list[ShownStep], unit: str) -> Figure:
    height = 0.7 + 0.16 * len(steps)
    figure = Figure((WIDTH, height))
    margin = min(0.6, 0.02 + max(_ems(step.name) for step in steps) * _FONT_SIZE / 72 / WIDTH)
    axes = figure.add_axes((margin, 0.4 / height, 0.87 - margin, 1 - 0.7 / height))
    parts = {"kept": KEPT, "rejected": REJECTED, "errors": ERRORS}
    boxes, colours = [], []
    for row, step in enumerate(steps):
        left = 0
        for part, colour in parts.items():
            right = left + getattr(step.counts, part)
            boxes.append([(left, row - 0.36), (right, row - 0.36), (right, row + 0.36), (left, row + 0.36)])
            colours.append(colour)
            left = right
        # Plain text, as a tick for each row costs several times as much.
        axes.text(-0.015, row, step.name, transform=axes.get_yaxis_transform(), ha="right", va="center")
        axes.text(left, row, f"  {shown(step.counts.kept)}", va="center")
    axes.add_collection(PolyCollection(boxes, facecolors=colours, linewidths=0), autolim=False)
    axes.set(xlim=(0, steps[0].counts.entered), ylim=(len(steps) - 0.4, -0.6))
    axes.set_xlabel(f"{unit.capitalize()} that enter each step, with the number kept")
    axes.yaxis.set_visible(False)
    axes.locator_params("x", nbins=5, integer=True)
    axes.xaxis.set_major_formatter(lambda value, _: short(value))
    legend = [Patch(color=colour, label=part) for part, colour in parts.items()]
    axes.legend(handles=legend, ncols=3, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, borderaxespad=0)
    return figure


def _panels(distributions: list[Distribution], unit: str) -> Figure:
    columns = min(4, max(2, len(distributions)))
    rows = math.ceil(len(distributions) / columns)
    row_height = 1.05 if columns > 2 else 1.8
    figure = Figure((WIDTH, rows * row_height))
    figure.supylabel(f"{unit} (log scale)", x=0.005, fontsize=_FONT_SIZE)
    for index, distribution in enumerate(distributions):
        row, column = divmod(index, columns)
        left, bottom = 0.08 + 0.97 * column / columns, (rows - row - 1 + 0.22 / row_height) / rows
        _panel(figure.add_axes((left, bottom, 0.97 / columns - 0.07, (1 - 0.5 / row_height) / rows)), distribution)
    return figure


def _panel(axes: Axes, distribution: Distribution) -> None:
    histogram = distribution.histogram
    boxes, colours = [], []
    for left, bar in enumerate(histogram.bars):
        for items, colour in ((bar.items, REJECTED), (bar.passing, KEPT)):
            if items and not (colour == REJECTED and items == bar.passing):
                top = histogram.height(items)
                boxes.append([(left + 0.05, 0), (left + 0.95, 0), (left + 0.95, top), (left + 0.05, top)])
                colours.append(colour)
    axes.add_collection(PolyCollection(boxes, facecolors=colours, linewidths=0), autolim=False)
    axes.set(xlim=(0, len(histogram.bars)), ylim=(0, 1.05))
    for position in histogram.thresholds:
        axes.axvline(position, color="black", linewidth=0.7, linestyle="--", clip_on=False)
    axes.set_xticks(*zip(*histogram.ticks, strict=True))
    axes.set_yticks([1], [short(histogram.peak)])
    axes.set_title(distribution.signal, fontsize=min(7, 108 / _ems(distribution.signal)), y=1, pad=4)


def _ems(text: str) -> float:
    """About how wide the text is, in units of the font size."""
    return sum(0.56 if character.isascii() else 1 for character in text)
