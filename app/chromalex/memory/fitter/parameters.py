"""A model's parameters as one vector: their values, the point that is searched, and their names in tables."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from chromalex.arrays import Floats
from chromalex.errors import InputError
from chromalex.memory.condition import Ruler
from chromalex.memory.models.base import Parameter, Values
from chromalex.memory.traced import Array

Shapes = tuple[tuple[str, tuple[int, ...]], ...]


class Layout:
    """A layout puts parameters end to end. In the point that is searched, a step of 1 is a large one."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        present = {None, *(each.name for each in parameters)}
        self.parameters = parameters = [each for each in parameters if each.needs in present]
        self.shapes: Shapes = tuple((each.name, np.shape(each.start)) for each in parameters)
        if len(dict(self.shapes)) < len(parameters):
            raise InputError("models: two parameters share a name. `lapse` and `swap` are the fitter's own.")
        self._members = [each for each in parameters for _ in range(np.size(each.start))]
        self._low, self._high, self._scale = np.array(
            [(each.low, each.high, _scale(each)) for each in self._members], dtype=float
        ).T
        self._logged = self._low >= 0
        self._placed = np.array([each.unit == "position" for each in self._members])
        self.low, self.high = self.point(self._low), self.point(self._high)

    def __len__(self) -> int:
        return len(self._members)

    def start(self, changes: Values) -> Floats:
        """Gives the point of the parameters' own starts, but for the `changes`."""
        values = np.concatenate([np.ravel(changes.get(each.name, each.start)) for each in self.parameters])
        return self.point(values.clip(self._low, self._high))

    def point(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self._logged, np.log(values + self._scale), values / self._scale)

    def values(self, point: Floats) -> Floats:
        """Undoes `point`. A value on its bound is that bound exactly."""
        free = np.where(self._logged, np.exp(point * self._logged) - self._scale, point * self._scale)
        return np.where(point <= self.low, self._low, np.where(point >= self.high, self._high, free))

    def steadied(self, values: Floats) -> Floats:
        """Gives the scale for intervals: the log, unless a value can come near enough to 0 to stretch it."""
        return np.where(self._logged & (self._scale == 0), self.point(values), values)

    def unsteadied(self, steadied: Floats) -> Floats:
        """Undoes `steadied`, within the bounds."""
        plain = steadied.clip(self._low, self._high)
        return np.where(
            self._logged & (self._scale == 0), self.values(steadied.clip(self.low, self.high)), plain
        )

    def slopes(self, values: Floats) -> Floats:
        """Gives the derivative of each value by its coordinate of the point."""
        return values * self._logged + self._scale

    def named(self, point: Floats) -> dict[str, Floats]:
        return by_name(self.shapes, self.values(point))

    @cached_property
    def columns(self) -> dict[str, int]:
        """This is the index of each reported value by its column. A vector's are numbered from 1."""
        named = by_name(self.shapes, np.arange(len(self)))
        return {
            f"{each.name}_{number}" if np.ndim(each.start) else each.name: int(index)
            for each in self.parameters
            if each.reported
            for number, index in enumerate(np.ravel(named[each.name]), 1)
        }

    def in_units(self, values: Floats, ruler: Ruler, about: Floats) -> Floats:
        """Converts to the user's units. A position on the circle is turned with its like in `about`."""
        factor = np.array([each.unit_in(ruler) for each in self._members])
        return values * factor + self._placed * (ruler.position(about) - about * factor)


def by_name(shapes: Shapes, values: Array) -> dict[str, Array]:
    """Splits a vector of values into its parameters."""
    named, at = {}, 0
    for name, shape in shapes:
        named[name] = values[at : at + shape[0]] if shape else values[at]
        at += shape[0] if shape else 1
    return named


def _scale(parameter: Parameter) -> float:
    """On a log scale this is a shift, which lets a search reach a bound at 0."""
    if parameter.scale is not None:
        return parameter.scale
    if parameter.low == 0:
        return float(np.max(parameter.start)) / 10 or min(parameter.high, 1) / 100
    return 0.0 if parameter.low > 0 else 1.0
