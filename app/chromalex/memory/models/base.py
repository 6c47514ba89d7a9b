"""What a model of memory declares. The fitter does the rest, for the shipped models and a user's alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from chromalex.arrays import Floats
from chromalex.errors import InputError
from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.traced import Array, Space

Values = Mapping[str, Array]
# Families of starting points. A search climbs from the likeliest of each family.
Starts = Sequence[Sequence[Values]]


@dataclass(frozen=True)
class Parameter:
    """A parameter of a `Model`, in radians on the circle, and in spans of the targets on a line.

    Args:
        name: Its key in a density's `p`, and its column in the tables.
        low: The least it can be. One that cannot be negative is searched on a log scale.
        high: The most it can be.
        start: Where the search starts. An array makes the parameter a vector.
        unit: `length`, `position` and `per length` are converted to the trials' units in the tables.
        scale: The size of a change that matters. Default: 1, or a tenth of `start` if `low` is 0.
        reported: Whether the tables show it. The coefficients of a curve mean nothing alone.
        needs: A parameter without which this one has no effect and is left out, such as `lapse`.
    """

    name: str
    low: float
    high: float
    start: float | Floats
    unit: Literal["length", "position", "per length"] | None = None
    scale: float | None = None
    reported: bool = True
    needs: str | None = None

    def unit_in(self, ruler: Ruler) -> float:
        """Gives the size, in the trials' units, of one of the parameter's own."""
        return ruler.length ** {"length": 1, "position": 1, "per length": -1, None: 0}[self.unit]

    def __post_init__(self) -> None:
        if not (self.low < self.high and np.all((self.low <= self.start) & (self.start <= self.high))):
            raise InputError(f"models: the parameter {self.name!r} needs a `start` from `low` up to `high`.")


class Model:
    """A model is the density of a response to a remembered stimulus. Subclass it to fit one of your own.

    Give it a `name`, `parameters` and a `log_density`. The fitter takes the derivatives, adds guesses, swaps
    and censoring, draws from the density for the fit checks, and refuses one that does not integrate to 1.
    """

    name: str
    title = ""
    """This is its name in figures and on the page."""
    citation = ""
    spaces: tuple[Literal["circle", "line"], ...] = ("circle", "line")
    needs_targets = True
    """This is false if the density depends on the error alone."""
    needs_categories = False
    grows = False
    """This is true if the number of its categories, the length of `prototype`, is chosen through `larger`."""
    tabulated = False
    """This is true if the density is read from a table, which costs the same for few trials as for many."""

    def parameters(self, condition: Condition) -> Sequence[Parameter]:
        """Declares what is fitted. `condition.spread` is a first guess at the size of the errors."""
        raise InputError(f"models: {type(self).__name__} needs a method `parameters`.")

    def log_density(self, p: Values, response: Array, target: Array, space: Space) -> Array:
        """Gives the log density of each response, written with `jax.numpy`.

        `p` holds the parameters and the constants by name. `response` and `target` broadcast together.
        """
        raise InputError(f"models: {type(self).__name__} needs a method `log_density`.")

    def constants(self, condition: Condition) -> Values:
        """Gives the arrays that the density reads from `p` and that are not fitted."""
        return {}

    def starts(self, condition: Condition) -> Sequence[Values]:
        """Gives the points from which to search, each as its changes to the parameters' own starts."""
        return [{}]

    def guess_density(self, p: Values, response: Array, flat: Array, space: Space) -> Array:
        """Gives the density of a guess, which is `flat` unless the model says otherwise."""
        return flat

    def larger(self, condition: Condition, fitted: Values) -> tuple[Self, Starts] | None:
        """Gives the model with one more category and its starts, for a model that `grows`.

        Trials that are held out have no weight in `condition`. The starts must not use their responses,
        and whether there is a larger model must not depend on the weights.
        """
        return None

    def in_order(self, condition: Condition, fitted: Values) -> Values:
        """Gives the same fit with its categories in order along the axis, for a model that `grows`."""
        return fitted


def memory_sd(condition: Condition, name: str = "memory_sd") -> Parameter:
    """Declares an SD on the scale of the errors."""
    spread = condition.spread
    low, high = (1e-3, 10.0) if condition.circular else (1e-3 * spread, 100 * max(spread, 0.01))
    return Parameter(name, low, high, max(spread, low), "length")
