"""Records that have figures, and the decorator that gives them one."""

import inspect
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from pydantic import Field

from chromalex.errors import InputError
from chromalex.figures.chart import Chart, specification
from chromalex.figures.output import Figure
from chromalex.figures.records import slug
from chromalex.schema import Record, record_type, validated

Draw = TypeVar("Draw", bound=Callable[..., Chart])
_LONGEST_STEM = 80
_MERE_FORMS = ("Result", "Info", "Sample", "Reading")


class _Options(Record):
    width: int = Field(720, ge=120, le=4000)
    """In pixels, of which 96 make an inch."""


@dataclass(frozen=True)
class _Definition:
    draw: Callable[..., Chart]
    applies: Callable[[Any], object]

    @property
    def title(self) -> str:
        return (inspect.getdoc(self.draw) or "").partition("\n")[0].rstrip(".")

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.draw).parameters

    @cached_property
    def options(self) -> type[_Options]:
        hints = get_type_hints(self.draw, include_extras=True)
        keywords = [each for each in self.parameters.values() if each.kind is each.KEYWORD_ONLY]
        fields: dict[str, Any] = {each.name: (hints[each.name], each.default) for each in keywords}
        return record_type("Options", _Options, fields)


_FIGURES: dict[type, dict[str, _Definition]] = {}
_PARTS: dict[type, tuple[str, ...]] = {}


class Drawable(Record):
    """A record that has figures."""

    def figures(self) -> list[str]:
        """The names of the figures that can be drawn from it, the default first."""
        return list(self.figure_titles())

    def figure_titles(self) -> dict[str, str]:
        """What each of its figures shows, by name."""
        titles: dict[str, str] = {}
        for name, definition, _ in _offered(self):
            titles.setdefault(name, definition.title)
        return titles

    def plot(self, name: str | None = None, **options: Any) -> Figure:
        """The figure of that name, or the first. Every figure takes `width`, in pixels (default 720)."""
        return draw(self, name, options)

    def svg(self, name: str | None = None, **options: Any) -> str:
        """The figure of that name, or the first, as SVG."""
        return draw(self, name, options).svg()


def figure(
    *records: type[Drawable], name: str | None = None, when: Callable[[Any], object] = lambda _: True
) -> Callable[[Draw], Draw]:
    """Make a function a figure of these records and their subclasses, for those of which `when` is true.

    The function takes the record, then `width` if it needs it, then its options as keywords with defaults.
    The figure is named after it, with hyphens for underscores, and its docstring's first line is its title.
    """

    def register(function: Draw) -> Draw:
        for record in records:
            named = name or function.__name__.replace("_", "-")
            _FIGURES.setdefault(record, {})[named] = _Definition(function, when)
        return function

    return register


def include_figures(record: type[Drawable], *fields: str) -> None:
    """Give a record the figures of the records in those of its fields."""
    _PARTS[record] = fields


def drawable_types(base: type[Drawable] = Drawable) -> dict[str, type[Drawable]]:
    """Every class of record that can have figures, by name."""
    found = {each.__name__: each for each in base.__subclasses__()}
    return found | {name: below for each in found.values() for name, below in drawable_types(each).items()}


def draw(record: Drawable, name: str | None, options: Mapping[str, Any]) -> Figure:
    """As `Drawable.plot`, with the options as a mapping."""
    found = next((each for each in _offered(record) if name in (None, each[0])), None)
    if found is None:
        if not (names := record.figures()):
            raise InputError("format: this result has no figure. Ask for JSON or CSV.")
        raise InputError(f"figure: this result has no figure {name!r}. Use one of: {', '.join(names)}.")
    name, definition, subject = found
    chosen = validated(definition.options, options)
    chart = definition.draw(subject, **{key: value for key, value in chosen if key in definition.parameters})
    spec = specification(chart, chosen.width)
    spec["usermeta"]["file"] = _file_stem(chart.title or _subject(record, name), chosen)
    # An option may be a second result, to be drawn beside the first.
    sources = (getattr(each, "provenance", None) for each in (record, *dict(chosen).values()))
    known = [each.model_dump(mode="json") for each in sources if each]
    provenance = known if known[1:] else next(iter(known), None)
    return Figure(spec, chart.title or definition.title, provenance, chart.records)


def _subject(record: Drawable, name: str) -> str:
    """The analysis and the figure, such as "fit hue-bias"."""
    request = getattr(getattr(record, "provenance", None), "request", {})
    words = [word for word in re.findall("[A-Z][a-z]*", type(record).__name__) if word not in _MERE_FORMS]
    kind = str(request.get("kind", "-".join(words).lower()))
    return name if kind in name else f"{kind} {name}"


def _file_stem(subject: str, chosen: _Options) -> str:
    stem = slug(subject, "-")
    for name, value in chosen.model_dump(exclude_defaults=True, exclude={"width"}).items():
        parts = value if isinstance(value, list) else [value]
        if all(isinstance(each, str | int | float) for each in parts):
            parts = [f"{each:.5g}" if isinstance(each, float) else each for each in parts]
            said = name if value is True else f"no {name}" if value is False else f"{name} {parts}"
            stem += "" if slug(said, "-") in stem else "-" + slug(said, "-")
    return stem[:_LONGEST_STEM].rstrip("-")


def parse_options(text: str | None) -> dict[str, Any]:
    """A figure's options from the JSON of a query or a command line."""
    with suppress(ValueError, RecursionError):
        if isinstance(options := json.loads(text or "{}"), dict):
            return options
    raise InputError('options: give a JSON object, such as {"width": 480}.')


def _offered(record: Drawable) -> Iterator[tuple[str, _Definition, Drawable]]:
    for kind in type(record).__mro__:
        for name, definition in _FIGURES.get(kind, {}).items():
            if definition.applies(record):
                yield name, definition, record
        for field in _PARTS.get(kind, ()):
            if part := getattr(record, field):
                yield from _offered(part)
