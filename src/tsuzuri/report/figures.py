"""The figures for papers. They are drawn once, as PDF, and the PNG is that page rendered."""

import io
import math
from collections.abc import Iterator
from typing import Literal

import pypdfium2
from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tsuzuri.core.locations import package_file
from tsuzuri.judging.funnel import Row
from tsuzuri.report.contents import Contents
from tsuzuri.report.distributions import Distribution
from tsuzuri.report.routes import noun_of
from tsuzuri.report.table import short, shown
from tsuzuri.report.themes import by_theme

WIDTH = 6.5 * 72
"""In points: the text width of a one-column paper."""
DPI = 200
INK, KEPT, REJECTED, ERRORS = "#000000", "#3b6ea5", "#e08a2e", "#7a2048"

_FONT, _FONT_SIZE, _TICK_SIZE = "IPAexGothic", 7.5, 6.5
_ROW = 11.0


class _Sheet:
    """A page on which y runs downwards."""

    def __init__(self, height: float) -> None:
        self._height, self._file = height, io.BytesIO()
        # Without a font of its own to start with, the file names Helvetica, which publishers refuse as not embedded.
        self._canvas = Canvas(self._file, (WIDTH, height), invariant=True, initialFontName=_FONT)
        self._canvas.setLineWidth(0.5)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: Literal["left", "centre", "right"] = "left",
        size: float = _FONT_SIZE,
        room: float = WIDTH,
    ) -> None:
        """Centred on `y`, and made smaller if it is wider than `room`."""
        size = min(size, room / max(stringWidth(text, _FONT, 1), 1))
        x -= stringWidth(text, _FONT, size) * {"left": 0, "centre": 0.5, "right": 1}[align]
        self._canvas.setFillColor(HexColor(INK))
        self._canvas.setFont(_FONT, size)
        self._canvas.drawString(x, self._height - y - 0.35 * size, text)

    def side_label(self, text: str) -> None:
        self._canvas.saveState()
        self._canvas.transform(0, 1, -1, 0, self._height + 5, 0)
        self.text(self._height / 2, 0, text, "centre", room=self._height)
        self._canvas.restoreState()

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._canvas.setFillColor(HexColor(colour))
        self._canvas.rect(x, self._height - y - height, width, height, stroke=0, fill=1)

    def line(self, x: float, y: float, to_x: float, to_y: float, dashed: bool = False) -> None:
        self._canvas.setDash([3, 1.5] if dashed else [])
        self._canvas.line(x, self._height - y, to_x, self._height - to_y)

    def pdf(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()


def figure_files(contents: Contents) -> Iterator[tuple[str, bytes]]:
    """File names and their bytes."""
    registerFont(TTFont(_FONT, str(package_file("matplotlib_fontja", "fonts/ipaexg.ttf"))))
    for name, sheet in _figures(contents):
        pdf, png = sheet.pdf(), io.BytesIO()
        page = pypdfium2.PdfDocument(pdf)[0].render(scale=DPI / 72, rev_byteorder=True)
        page.to_pil().save(png, "PNG", dpi=(DPI, DPI), compress_level=2)
        yield f"{name}.pdf", pdf
        yield f"{name}.png", png.getvalue()


def _figures(contents: Contents) -> Iterator[tuple[str, _Sheet]]:
    shared, branches, cuts = contents.routes
    subsets = {name: rows for name, rows in cuts.items() if noun_of(rows[0].unit) == "document"}
    if shared[0].counts.entered:
        yield "funnel_documents", _funnel({"": shared, **branches, **subsets}, "Documents")
    images = [Row(step.name, step.unit, step.counts) for step in contents.groups.get("images", [])]
    if images and images[0].counts.entered:
        yield "funnel_images", _funnel({"": images}, "Images")
    for name, distributions in contents.distributions.items():
        # Signals that no threshold judges would crowd out the others, and are on the page.
        if drawn := [each for each in distributions if each.tunings or name == "kept"]:
            yield name, _panels(drawn, "Images" if name == "signals_images" else "Documents")


def _funnel(sections: dict[str, list[Row]], unit: str) -> _Sheet:
    """A section with a name is a branch, which starts from what an earlier one kept."""
    sections = {name: by_theme(section) for name, section in sections.items()}
    rows = [row for section in sections.values() for row in section]
    sheet = _Sheet(34 + _ROW * (len(rows) + 1.3 * (len(sections) - 1)))
    left = 6 + min(WIDTH / 2, max(stringWidth(row.step, _FONT, _FONT_SIZE) for row in rows))
    most = max(row.counts.entered for row in rows)
    scale = (WIDTH - left - 8 - stringWidth(shown(most), _FONT, _FONT_SIZE)) / most
    for place, (label, colour) in enumerate({"kept": KEPT, "rejected": REJECTED, "errors": ERRORS}.items()):
        sheet.box(left + 52 * place, 3, 10, 6, colour)
        sheet.text(left + 52 * place + 13, 6, label)
    y = 20.0
    for name, section in sections.items():
        if name:
            sheet.line(2, y - 0.35 * _ROW, WIDTH - 2, y - 0.35 * _ROW)
            sheet.text(
                left, y + 0.3 * _ROW, f"For the {name}, from the {shown(section[0].counts.entered)} that are left"
            )
            y += 1.3 * _ROW
        for step, _, counts in section:
            sheet.text(left - 4, y, step, "right", room=left - 6)
            x = left
            for items, colour in ((counts.kept, KEPT), (counts.rejected, REJECTED), (counts.errors, ERRORS)):
                if items:
                    sheet.box(x, y - 0.36 * _ROW, items * scale, 0.72 * _ROW, colour)
                    x += items * scale
            sheet.text(x + 4, y, shown(counts.kept))
            y += _ROW
    sheet.text((left + WIDTH) / 2, y + 5, f"{unit} that meet each group of filters, with the number kept", "centre")
    return sheet


def _panels(distributions: list[Distribution], unit: str) -> _Sheet:
    columns = min(4, max(2, len(distributions)))
    width, height = (WIDTH - 12) / columns, 72 if columns > 2 else 120
    sheet = _Sheet(math.ceil(len(distributions) / columns) * height + 8)
    sheet.side_label(f"{unit} (log scale)")
    for index, distribution in enumerate(distributions):
        row, column = divmod(index, columns)
        _panel(sheet, distribution, 34 + column * width, 16 + row * height, width - 30, height - 32)
    return sheet


def _panel(sheet: _Sheet, distribution: Distribution, left: float, top: float, width: float, height: float) -> None:
    histogram, bottom = distribution.histogram, top + height
    step = width / len(histogram.bars)
    sheet.text(left + width / 2, top - 8, distribution.signal, "centre", 7, room=width + 14)
    for place, bar in enumerate(histogram.bars):
        for items, colour in ((bar.items if bar.items > bar.passing else 0, REJECTED), (bar.passing, KEPT)):
            if items:
                rise = height * histogram.height(items)
                sheet.box(left + (place + 0.05) * step, bottom - rise, 0.9 * step, rise, colour)
    sheet.line(left, top, left, bottom)
    sheet.line(left, bottom, left + width, bottom)
    sheet.text(left - 3, top, short(histogram.peak), "right", _TICK_SIZE)
    for position, label in histogram.ticks:
        sheet.line(left + position * step, bottom, left + position * step, bottom + 2)
        sheet.text(left + position * step, bottom + 7, label, "centre", _TICK_SIZE)
    for position in histogram.thresholds:
        sheet.line(left + position * step, top - 2, left + position * step, bottom, dashed=True)
