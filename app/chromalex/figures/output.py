"""A finished figure, and the formats that it can be had in."""

import json
import re
from collections.abc import Callable, Iterable
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

import pandas as pd
from pydantic_core import to_json

from chromalex.errors import ChromalexError, InputError
from chromalex.figures.converter import ConversionError, convert
from chromalex.figures.layers import Spec
from chromalex.figures.records import Fields, table_of
from chromalex.tables import to_csv

FigureFormat = Literal["svg", "png", "pdf", "vega-lite", "csv"]
_FORMATS: dict[str, FigureFormat] = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    ".json": "vega-lite",
    ".csv": "csv",
}
_SVG = "http://www.w3.org/2000/svg"
# XML cannot hold these at all, even escaped.
_NOT_XML = re.compile("[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_FOR_BROWSERS = ("class", "style", "role", "pointer-events", "aria-hidden", "aria-roledescription")


class Figure:
    """One figure of a result. It displays in a notebook, and needs no network or browser."""

    def __init__(
        self,
        spec: Spec,
        title: str,
        provenance: object = None,
        records: Callable[[], Iterable[Fields]] = tuple,
    ) -> None:
        self._spec, self.title, self._provenance, self._records = spec, title, provenance, records

    @property
    def file_stem(self) -> str:
        """A name for its files, from its title and the options that were changed."""
        return str(self._spec["usermeta"].get("file", "figure"))

    def table(self) -> pd.DataFrame:
        """What is drawn, at full precision, with a row for each point, bar or color.

        A plot has the `panel`, `series` and `mark` of each row, and columns named after its axes, with
        `_low` and `_high` for an interval's ends. A map has each color with its `term` or `label`.
        """
        return table_of(self._records())

    def to_json(self) -> str:
        """The Vega-Lite specification, with its data."""
        return to_json(self._spec, inf_nan_mode="null", fallback=lambda value: value.tolist()).decode()

    def to_dict(self) -> Spec:
        """The Vega-Lite specification as a dictionary that is yours to change."""
        return dict(json.loads(self.to_json()))

    def svg(self) -> str:
        """Vector shapes and editable text, with the result's provenance in `<metadata>`."""
        spec = self.to_json()
        drawn = _converted("vegalite_to_svg", _printable(json.loads(spec)), allowed_base_urls=[])
        root = ElementTree.fromstring(drawn)
        _name_clips(root, sha256(spec.encode()).hexdigest()[:8])
        for node in list(root.iter()):
            node.tag = node.tag.removeprefix(f"{{{_SVG}}}")
            # Vega frames each group with invisible paths, which get in the way in a drawing program.
            node[:] = [child for child in node if child.get("class") not in ("background", "foreground")]
            node.attrib = {name: value for name, value in node.items() if name not in _FOR_BROWSERS}
        root.set("xmlns", _SVG)
        for tag, text in (("metadata", json.dumps(self._provenance)), ("title", _printable(self.title))):
            root.insert(0, ElementTree.Element(tag))
            root[0].text = text
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode")

    def png(self, scale: float = 4) -> bytes:
        """A picture on white. At the default width and scale it is 7.5 inches at 384 pixels to the inch."""
        # vl-convert enlarges by ppi / 72 too, and the figure's own pixels are 96 to the inch.
        return bytes(_converted("svg_to_png", self.svg(), scale=72 / 96, ppi=96 * scale))

    def pdf(self) -> bytes:
        """One page of the figure's size, with its fonts embedded."""
        return bytes(_converted("svg_to_pdf", self.svg()))

    def to_bytes(self, format: FigureFormat) -> bytes:
        """The content of a file in that format."""
        if format == "csv":
            return to_csv(self.table())
        if format in ("png", "pdf"):
            return self.png() if format == "png" else self.pdf()
        return (self.svg() if format == "svg" else self.to_json()).encode()

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file, whose ending chooses the format: .svg, .png, .pdf, .json (Vega-Lite) or .csv."""
        file = Path(path)
        if file.suffix.lower() not in _FORMATS:
            raise InputError(f"path: {file.name!r} must end in one of: {', '.join(_FORMATS)}.")
        file.write_bytes(self.to_bytes(_FORMATS[file.suffix.lower()]))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"


def _converted(function: str, source: Any, **options: Any) -> Any:
    try:
        return convert(function, source, **options)
    except ConversionError as error:
        raise ChromalexError(f"figure: it could not be drawn: {str(error)[:300]}") from error


def _name_clips(root: ElementTree.Element, prefix: str) -> None:
    """Vega numbers these as it goes, so they would differ between runs and clash within a notebook."""
    renamed = {}
    for number, clip in enumerate(root.iter(f"{{{_SVG}}}clipPath")):
        renamed[f"url(#{clip.get('id')})"] = f"url(#clip-{prefix}-{number})"
        clip.set("id", f"clip-{prefix}-{number}")
    for node in root.iterfind(".//*[@clip-path]"):
        node.set("clip-path", renamed[node.attrib["clip-path"]])


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _printable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value
