"""Stimuli, spectra and categories, as the memory analyses take and return them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats
from chromalex.color.display import srgb_to_hex
from chromalex.color.distinct import distinct_colors
from chromalex.color.munsell import parse_hue
from chromalex.color.spectrum import HueLine, build_spectrum
from chromalex.errors import InputError
from chromalex.schema import Input, Name, Record

MOST_CATEGORIES = 30

Hue = Annotated[str, Field(min_length=2, max_length=40, examples=["7.5BG"])]
Position = Annotated[float, Field(ge=-1e9, le=1e9, strict=True)]
Stimulus = Position | Hue
Positive = Annotated[float, Field(ge=1e-9, le=1e9)]


class HueRange(Input):
    """A run of Munsell hues, laid on a line from 0 to 1 by CIELAB distance."""

    start: Hue
    end: Hue
    value: float = Field(default=6.0, ge=1, le=9)
    chroma: float = Field(default=8.0, ge=0.1, le=40)

    @classmethod
    def of(cls, spectrum: HueLine) -> Self:
        names = spectrum.names
        return cls(start=names[0], end=names[-1], value=spectrum.value, chroma=spectrum.chroma)

    def __str__(self) -> str:
        return f"{self.start} to {self.end} at {self.value:g}/{self.chroma:g}"

    def build(self) -> HueLine:
        with in_field("spectrum"):
            return build_spectrum(self.start, self.end, self.value, self.chroma)


class SpectrumHue(Record):
    hue: str
    position: float
    hex: str
    in_gamut: bool


class SpectrumView(Record):
    start: str
    end: str
    value: float
    chroma: float
    hues: list[SpectrumHue]


class Prototype(Input):
    name: Name
    mean: Stimulus


class MemoryCategory(Input):
    name: Name
    mean: Stimulus
    """The prototype: a position, or a Munsell hue."""
    sd: Positive
    """In the units of the positions; a spectrum is 1 long."""
    prior: Positive = 1.0
    """Relative to the other categories'."""


class CategoryView(Record):
    name: str
    mean: float
    sd: float
    prior: float
    hex: str | None
    """The prototype's color where the stimuli are hues, or one like it if another category has that."""


@contextmanager
def in_field(name: str) -> Iterator[None]:
    """Names the setting that an InputError is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def positions(stimuli: Sequence[float | str], spectrum: HueLine | None, field: str) -> Floats:
    """Numbers stay as they are, and hues go to their places on the spectrum."""
    placed = np.array([0.0 if isinstance(stimulus, str) else stimulus for stimulus in stimuli])
    named = {index: stimulus for index, stimulus in enumerate(stimuli) if isinstance(stimulus, str)}
    if named:
        with in_field(field):
            hues = [parse_hue(hue) for hue in named.values()]
            if spectrum is None:
                raise InputError("Munsell hues need a `spectrum` or a `preset`. Give one, or use numbers.")
            placed[list(named)] = spectrum.position(hues)
    return placed


def distinct_names(names: Sequence[str], field: str) -> tuple[str, ...]:
    """Returns the categories' names, and refuses two that are the same."""
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{field}: two categories are called {name!r}. Give each its own name.")
    return tuple(names)


def colors_at(spectrum: HueLine | None, places: Floats) -> Sequence[str | None]:
    """Display colors, blended between the spectrum's steps as its strip is. None off the spectrum."""
    if spectrum is None or not len(places):
        return [None] * len(places)
    steps = np.array([list(bytes.fromhex(color[1:])) for color in spectrum.hex]) / 255
    colors = srgb_to_hex(
        np.column_stack([np.interp(places, spectrum.positions, channel) for channel in steps.T])
    )
    return [color if 0 <= place <= 1 else None for color, place in zip(colors, places, strict=True)]


def view_spectrum(spectrum: HueLine | None) -> SpectrumView | None:
    """Describes a run of hues for a result, with each hue's position and color."""
    if spectrum is None:
        return None
    steps = zip(
        spectrum.names, spectrum.positions.tolist(), spectrum.hex, spectrum.in_gamut.tolist(), strict=True
    )
    hues = [SpectrumHue(hue=hue, position=at, hex=color, in_gamut=shown) for hue, at, color, shown in steps]
    return SpectrumView(
        start=hues[0].hue, end=hues[-1].hue, value=spectrum.value, chroma=spectrum.chroma, hues=hues
    )


def view_categories(
    names: Sequence[str], mean: Floats, sd: Floats, prior: Floats, spectrum: HueLine | None
) -> list[CategoryView]:
    """Describes the categories for a result, with priors that add up to 1."""
    own = colors_at(spectrum, mean.ravel())
    apart = iter(distinct_colors([*filter(None, own)]))
    colors = [color and next(apart) for color in own]
    rows = zip(names, mean.flat, sd.flat, prior / prior.sum(), colors, strict=True)
    return [
        CategoryView(name=name, mean=at, sd=width, prior=p, hex=color) for name, at, width, p, color in rows
    ]


def listed(names: Sequence[str]) -> str:
    """Quotes the first dozen names, for a message."""
    return ", ".join(map(repr, names[:12])) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def defined(value: float) -> float | None:
    """Returns None in place of NaN or infinity, which a result cannot hold."""
    return float(value) if np.isfinite(value) else None
