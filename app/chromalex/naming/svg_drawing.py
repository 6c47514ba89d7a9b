"""A standalone SVG figure, 7.5 inches wide, styled by attributes as the dashboard's exports are."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from chromalex.result import Provenance

WIDTH = 720
INK, MUTED, GRID = "#1c1c1c", "#666666", "#ebebeb"
FONT_SIZE = 12
# XML cannot hold these at all, even escaped.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Scale:
    """From the values `low` to `high`, onto the pixels `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> "Scale":
        margin = max(0.06 * (max(values) - min(values)), 0.05)
        return cls(min(values) - margin, max(values) + margin, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """The pixels and labels of up to nine round values."""
        least = (self.high - self.low) / 8
        power = 10 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        digits = max(0, -math.floor(math.log10(step)))
        values = (n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1))
        return [(self(value), f"{value:,.{digits}f}".replace("-", "\N{MINUS SIGN}")) for value in values]


class Drawing:
    def __init__(self, title: str, provenance: Provenance | None) -> None:
        self._root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", fill=INK, role="img")
        self._root.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": str(FONT_SIZE)}
        self.add("title").text = title
        self.add("metadata").text = provenance.model_dump_json() if provenance else None
        self.add("rect", width="100%", height="100%", fill="#fff")

    def add(self, tag: str, **attributes: str | float) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.2f}".removesuffix(".00")
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self._root, tag, written)

    def text(self, x: float, y: float, text: str, anchor: str = "middle", **style: str | float) -> None:
        """Centered on `y` by an offset, because drawing programs ignore `dominant-baseline`."""
        y += 0.35 * float(style.get("font_size", FONT_SIZE))
        self.add("text", x=x, y=y, text_anchor=anchor, **style).text = text

    def line(self, *points: tuple[float, float], stroke: str = INK, **style: str | float) -> None:
        path = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
        self.add("polyline", points=path, fill="none", stroke=stroke, **style)

    def x_axis(self, x: Scale, top: float, bottom: float, label: str) -> None:
        for pixel, text in x.ticks():
            self.line((pixel, top), (pixel, bottom), stroke=GRID)
            self.line((pixel, bottom), (pixel, bottom + 4), stroke=MUTED)
            self.text(pixel, bottom + 14, text, font_size=11)
        self.line((x.start, bottom), (x.end, bottom), stroke=MUTED)
        self.text((x.start + x.end) / 2, bottom + 34, label)

    def y_axis(self, y: Scale, left: float, right: float, label: str) -> None:
        for pixel, text in y.ticks():
            self.line((left, pixel), (right, pixel), stroke=GRID)
            self.text(left - 6, pixel, text, "end", font_size=11)
        self.line((left, y.start), (left, y.end), stroke=MUTED)
        self.text(-(y.start + y.end) / 2, 10, label, transform="rotate(-90)")

    def svg(self, height: float) -> str:
        height = math.ceil(height)
        self._root.attrib |= {"width": str(WIDTH), "height": str(height), "viewBox": f"0 0 {WIDTH} {height}"}
        return _NOT_XML.sub("\ufffd", ElementTree.tostring(self._root, "unicode"))


def text_width(text: str) -> float:
    """A generous guess, since the font is the reader's."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter.isupper() for letter in text)
    return FONT_SIZE * (0.6 * len(text) + 0.4 * wide)


def shorten(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
