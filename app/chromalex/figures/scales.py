"""From data to pixels: what an axis is asked to show, and the domain and ticks that it settles on."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from chromalex.figures.text import fixed, number

Ticks = list[tuple[float, str]]


class HueStrip(NamedTuple):
    """The real colors of the stimuli, drawn under a horizontal axis. Their labels become its ticks."""

    positions: Sequence[float]
    colors: Sequence[str]
    labels: Sequence[str] = ()


@dataclass(frozen=True)
class Axis:
    """One axis of a plot. It is categorical if its values are strings, and fits the marks unless told."""

    label: str = ""
    domain: tuple[float | None, float | None] = (None, None)
    categories: Sequence[Any] | None = None
    """The categories in order, where that is not the order in which the marks first use them."""
    ticks: Sequence[float] | Mapping[Any, str] | None = None
    """Values, or a label for each value."""
    format: Callable[[Any], str] | None = None
    log: bool = False
    zero: bool = False
    grid: bool | None = None
    """By default, only a numeric vertical axis has grid lines."""
    strip: HueStrip | None = None
    column: str | None = ""
    """Its column in the figure's table, which by default is named after the label. None leaves it out."""
    describe: Callable[[Any], Mapping[str, Any]] | None = None
    """More columns that follow from a value. By default a strip gives its Munsell hue and color."""


@dataclass
class Scale:
    """A settled axis. Categories stand at 0, 1, 2 and so on, so that marks can be dodged between them."""

    axis: Axis
    low: float
    high: float
    places: dict[Any, int] = field(default_factory=dict)
    whole: bool = False
    length: float = 1
    """In pixels."""

    def place(self, value: Any) -> float:
        """A number or a category as a coordinate."""
        return float(self.places.get(value, value))

    def pixel(self, value: Any) -> float:
        """How far a value lies from the axis's low end, in pixels."""
        low, high, at = map(self._linear, (self.low, self.high, self.place(value)))
        return (at - low) / (high - low or 1) * self.length

    def moved(self, value: Any, pixels: float) -> float:
        """The coordinate that lies that many pixels beyond a value."""
        span = self._linear(self.high) - self._linear(self.low)
        at = self._linear(self.place(value)) + pixels / self.length * span
        return math.exp(at) if self.axis.log else at

    def holds(self, value: Any) -> bool:
        """Whether the value is defined and on the axis."""
        known = value in self.places if self.places else defined(value)
        return known and -1 <= self.pixel(value) <= self.length + 1

    def clamp(self, value: Any) -> float:
        """The nearest coordinate on the axis."""
        return sorted((self.low, self.high, self.place(value)))[1]

    @property
    def step(self) -> float:
        """The pixels from one category to the next."""
        return self.length / abs(self.high - self.low or 1)

    def ticks(self, wanted: float) -> Ticks:
        """About that many round values with their labels, unless the axis names its own."""
        axis = self.axis
        if isinstance(axis.ticks, Mapping):
            return [(self.place(value), label) for value, label in axis.ticks.items() if self.holds(value)]
        if axis.ticks is None and axis.strip and axis.strip.labels:
            named = zip(axis.strip.positions, axis.strip.labels, strict=True)
            return [(value, label) for value, label in named if label and self.holds(value)]
        found: list[tuple[Any, str]]
        if axis.ticks is not None:
            found = [(value, number(value, 6)) for value in axis.ticks if self.holds(value)]
        elif self.places:
            found = [(name, str(name)) for name in self.places]
        else:
            low, high = sorted((self.low, self.high))
            found = _log_ticks(low, high, wanted) if axis.log else round_ticks(low, high, wanted, self.whole)
        return [(self.clamp(value), axis.format(value) if axis.format else label) for value, label in found]

    def _linear(self, value: float) -> float:
        return math.log(max(value, 1e-300)) if self.axis.log else value


def defined(value: Any) -> bool:
    """Whether a value is neither None nor NaN."""
    return value is not None and bool(value == value)


def settle(axis: Axis, data: Sequence[Any], padding: float, direction: Literal["x", "y"]) -> Scale:
    """The scale that holds the data, with `padding` times their span to spare at each end."""
    values = [each for each in (*data, *(axis.strip.positions if axis.strip else ())) if defined(each)]
    if axis.categories or any(isinstance(each, str) for each in values):
        places = {name: place for place, name in enumerate(dict.fromkeys(axis.categories or values))}
        ends = (-0.5, len(places) - 0.5)
        return Scale(axis, ends[direction == "y"], ends[direction == "x"], places)
    usable = [math.log(each) for each in values if each > 0] if axis.log else values + [0] * axis.zero
    least, most = float(min(usable, default=0)), float(max(usable, default=1))
    flat = most - least <= 1e-12 * max(abs(most), 1e-3)
    room = (abs(most) * 0.05 if abs(most) > 1e-12 else 1) if flat else (most - least) * padding
    floored = least == 0 and (axis.zero or (direction == "y" and not flat))
    low, high = 0 if floored else least - room, most + room
    if axis.log:
        low, high = math.exp(least - room), math.exp(high)
    whole = most - least > 1 and axis.domain == (None, None) and all(each % 1 == 0 for each in values)
    start, end = axis.domain
    return Scale(axis, low if start is None else start, high if end is None else end, whole=whole)


def round_ticks(low: float, high: float, wanted: float, whole: bool = False) -> Ticks:
    """About that many multiples of 1, 2 or 5 times a power of ten."""
    if not high > low:
        return [(low, number(low))]
    rough = (high - low) / max(wanted, 3)
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(power * next(factor for factor in (1, 2, 5, 10) if rough <= factor * power * 1.42), whole)
    digits = max(0, -math.floor(math.log10(step) + 1e-9))
    values = [step * n for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    return [(each, number(each, 8) if digits > 6 or step > 1e11 else fixed(each, digits)) for each in values]


def _log_ticks(low: float, high: float, wanted: float) -> Ticks:
    decades = math.log10(high / low)
    if decades < 0.7:
        return round_ticks(low, high, wanted)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1, math.ceil(decades / wanted))
    factors = (1, 2, 5) if decades * 2 < wanted else (1,)
    values = [factor * 10.0**power for power in powers for factor in factors]
    return [(each, number(each)) for each in values if low * 0.9999 <= each <= high * 1.0001]
