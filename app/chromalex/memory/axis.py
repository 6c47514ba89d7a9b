"""Puts a dataset's stimuli on the model's line or circle, and results back in the dataset's units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from chromalex.arrays import Bools, Floats
from chromalex.color.munsell import format_hue, parse_hue
from chromalex.color.spaces import Projection, StimulusSpace
from chromalex.color.spectrum import HUE_STEP, HueLine, build_spectrum
from chromalex.errors import InputError
from chromalex.memory.geometry import CIRCLE, LINE, TURN, Geometry
from chromalex.memory.stimuli import SpectrumView, in_field, positions, view_spectrum
from chromalex.schema import Record

MUNSELL_STEPS = "Munsell hue steps"
_HUE_TURN = 100.0
# Munsell hues that leave no wider gap than this go all the way round, so they have no ends to make a line.
_WIDEST_GAP_OF_A_CIRCLE = 10.0
_SPACES = {"line": "positions on a line", "munsell": "Munsell hues", "circle": "angles on a circle"}


class FitAxis(Record):
    kind: Literal["line", "circle"]
    unit: str
    """Of every position, bias and SD in the result."""
    period: float | None
    domain: tuple[float, float]
    spectrum: SpectrumView | None


@dataclass(frozen=True)
class Axis:
    space: StimulusSpace
    spectrum: HueLine | None = None
    period: float | None = None

    @property
    def geometry(self) -> Geometry:
        return CIRCLE if self.period else LINE

    @property
    def unit(self) -> float:
        """The user's units in one of the model's."""
        return self.period / TURN if self.period else 1.0

    @property
    def unit_name(self) -> str:
        if not self.period:
            return "spectrum lengths" if self.spectrum else "the file's units"
        if self.space.kind == "munsell":
            return MUNSELL_STEPS
        if np.isclose(self.period, TURN, rtol=1e-3):
            return "radians"
        return "degrees" if self.period == 360 else f"steps of a {self.period:g}-step wheel"

    def hues(self, placed: Floats) -> Floats:
        """The hue numbers of placed Munsell hues."""
        if not self.spectrum:
            return placed * self.unit
        middle = (self.spectrum.hues[0] + self.spectrum.hues[-1]) / 2
        hues = np.union1d(self.spectrum.hues, middle + np.array([-0.4999, 0.4999]) * _HUE_TURN)
        return np.interp(placed, _along(self.spectrum, hues), hues)

    def place(self, values: Floats, space: StimulusSpace) -> Floats:
        """A dataset's values as positions or radians."""
        if space.kind == "munsell" and self.spectrum:
            return _along(self.spectrum, values)
        if space.kind != self.space.kind:
            raise InputError(
                f"its stimuli are {_SPACES[space.kind]}, but the trials' are {_SPACES[self.space.kind]}. "
                "Declare the same stimulus space for both."
            )
        return (
            _angles(values * TURN / _HUE_TURN if space.kind == "munsell" else values)
            if self.period
            else values
        )

    def given(self, stimuli: Sequence[float | str], field: str) -> Floats:
        """Places stimuli from the settings, which are numbers in the result's units, or hues."""
        if self.space.kind != "munsell":
            placed = positions(stimuli, self.spectrum, field) / self.unit
        else:
            with in_field(field):
                placed = np.array(
                    [
                        self.place(np.array([parse_hue(s)]), self.space)[0]
                        if isinstance(s, str)
                        else s / self.unit
                        for s in stimuli
                    ]
                )
        if self.period and np.abs(placed).max() > 2 * TURN:
            raise InputError(
                f"{field}: {np.abs(placed).max() * self.unit:g} is more than two turns of the trials' "
                f"circle. Give it in {self.unit_name}."
            )
        return _angles(placed) if self.period else placed

    def between(self, placed: Floats, ends: tuple[float | str, float | str], field: str) -> Bools:
        """Which of the placed stimuli lie from the first end to the second."""
        (low, high), (first, last) = self.given(ends, field), ends
        width = 0 if isinstance(first, str) or isinstance(last, str) else last - first
        if self.period and width >= 0.999 * self.period:  # a full turn, even with π rounded
            return np.ones(len(placed), dtype=bool)
        # Positions of hues and angles may have been rounded, and a range may cross the circle's zero.
        slack = 1e-5 if self.spectrum else 1e-9 if self.period else 0
        above, below = placed >= low - slack, placed <= high + slack
        return above | below if self.period and low > high else above & below

    def domain(self, *stimuli: Floats) -> tuple[float, float]:
        """What to draw, in the model's units."""
        if self.period:
            return 0.0, TURN
        shown = np.concatenate([*stimuli, [0.0, 1.0] if self.spectrum else []])
        margin = 0.0 if np.ptp(shown) else 0.5
        return float(shown.min() - margin), float(shown.max() + margin)

    def notes(self) -> list[str]:
        if isinstance(self.space, Projection):
            return [
                "These colors differ in more than hue, and this fit sees only their projection on a line."
            ]
        if self.space.kind != "munsell":
            return []
        if not self.spectrum:
            return [
                "The Munsell hues go all the way round, so they were fitted on a circle of 100 hue steps."
            ]
        shown = self.space.value, self.space.chroma
        if None in shown or shown == (self.spectrum.value, self.spectrum.chroma):
            return []
        return [
            f"The trials are at Munsell {self.space.value:g}/{self.space.chroma:g}, and were placed "
            f"by hue on a spectrum at {self.spectrum.value:g}/{self.spectrum.chroma:g}."
        ]

    def view(self, domain: tuple[float, float]) -> FitAxis:
        return FitAxis(
            kind="circle" if self.period else "line",
            unit=self.unit_name,
            period=self.period,
            domain=(domain[0] * self.unit, domain[1] * self.unit),
            spectrum=view_spectrum(self.spectrum),
        )


def choose_axis(space: StimulusSpace, stimuli: Floats, spectrum: HueLine | None) -> Axis:
    """Without a spectrum, Munsell `stimuli` get the shortest that holds them, or else the circle."""
    if space.kind == "circle":
        if spectrum:
            raise InputError(
                "spectrum: the trials are angles on a circle, and presets and spectra lie on a line. "
                "Take the categories from naming counts, ratings or typed values."
            )
        return Axis(space, period=space.period or TURN)
    if spectrum and isinstance(space, Projection):
        raise InputError(
            "spectrum: the trials' colors differ in more than hue, and were projected on a line of their "
            "own, so no preset or spectrum of hues describes them. Type the categories as positions on that "
            "line, or fit without categories."
        )
    if spectrum or space.kind == "line":
        if spectrum and space.kind == "line" and (np.abs(stimuli - 0.5) > 1).any():
            raise InputError(
                f"The stimuli run from {stimuli.min():g} to {stimuli.max():g}, but a preset or "
                "a spectrum runs from 0 to 1. Give categories in the data's own units."
            )
        return Axis(space, spectrum)
    hues = np.unique(stimuli % _HUE_TURN)
    gaps = np.diff(hues, append=hues[0] + _HUE_TURN)
    widest = gaps.argmax()
    if gaps[widest] <= _WIDEST_GAP_OF_A_CIRCLE + 1e-6:
        return hue_circle(space)
    start = HUE_STEP * np.floor(hues[(widest + 1) % len(hues)] / HUE_STEP + 1e-6)
    end = HUE_STEP * np.ceil(hues[widest] / HUE_STEP - 1e-6)
    end += HUE_STEP * (end == start)
    with in_field("spectrum"):
        return Axis(
            space, build_spectrum(format_hue(start), format_hue(end), space.value or 6.0, space.chroma or 8.0)
        )


def hue_circle(space: StimulusSpace) -> Axis:
    """The whole circle of Munsell hues, in its 100 steps."""
    if space.kind != "munsell":
        raise InputError(f"spectrum: `circle` is for Munsell hues, and the trials are {_SPACES[space.kind]}.")
    return Axis(space, period=_HUE_TURN)


def _along(spectrum: HueLine, hues: Floats) -> Floats:
    """A hue beyond the spectrum goes past the nearer end, at the pace of that end's step."""
    steps, places = spectrum.hues, spectrum.positions
    opposite = (steps[0] + steps[-1] - _HUE_TURN) / 2
    unwrapped = opposite + (hues - opposite) % _HUE_TURN
    pace = np.diff(places) / np.diff(steps)
    beyond = pace[0] * np.minimum(unwrapped - steps[0], 0) + pace[-1] * np.maximum(unwrapped - steps[-1], 0)
    return np.interp(unwrapped, steps, places) + beyond


def _angles(radians: Floats) -> Floats:
    """From 0 to 2π, and rounded so that a direction is one number however it was written."""
    angles = np.round(radians % TURN, 11)
    return np.where(angles > TURN - 1e-9, 0, angles)
