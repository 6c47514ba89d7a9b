"""The arithmetic that densities are written in, which JAX traces to take their derivatives.

JAX takes a second to import, so it loads when a density is first evaluated: in a worker, not in the server.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, reduce
from importlib import import_module
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from chromalex.memory.geometry import TURN

Array = Any  # JAX's or numpy's, or a number


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import jax
    import jax.numpy as jnp
    from jax.scipy import special
else:
    jax, jnp, special = map(_Deferred, ("jax", "jax.numpy", "jax.scipy.special"))

__all__ = ["Array", "Space", "cos", "in_float64", "is_old_jax", "jax", "jnp", "log_sum", "special"]


def is_old_jax() -> bool:
    """Intel Macs have no JAX after 0.4.38."""
    return jax.__version_info__ < (0, 5)


def in_float64() -> AbstractContextManager[None]:
    """Within this, JAX computes in double precision on this thread."""
    return import_module("jax.experimental" if is_old_jax() else "jax").enable_x64()


@dataclass(frozen=True)
class Space:
    """A space is the circle or the line, as a density sees it. On the circle, an SD means 1/√κ in radians."""

    circular: bool

    def closeness(self, difference: Array) -> Array:
        """This is cos(difference) - 1 on the circle, and -difference² / 2 on the line."""
        return _cosine_less_one()(difference) if self.circular else -0.5 * difference**2

    def closeness_to_each(self, place: Array, centers: Array) -> list[Array]:
        """This is `closeness` to each of the centers, which on the circle share one cosine and sine."""
        if not self.circular:
            return [self.closeness(place - center) for center in centers]
        across, up = cos(place), cos(place - TURN / 4)
        return [across * a + up * b - 1 for a, b in zip(jnp.cos(centers), jnp.sin(centers), strict=True)]

    def log_area(self, precision: Array) -> Array:
        """This is the log of the integral of exp(precision · closeness)."""
        return _log_circle_area()(precision) if self.circular else 0.5 * jnp.log(TURN / precision)

    def log_bell(self, difference: Array, sd: Array) -> Array:
        """This is the log density of a von Mises on the circle, and of a normal on the line."""
        return self.closeness(difference) / sd**2 - self.log_area(sd**-2)

    def log_area_of_product(self, first: Array, second: Array, closeness: Array) -> Array:
        """This is `log_area` for the product of two curves, with those precisions and that close together."""
        total = first + second
        if not self.circular:
            return self.log_area(total) + first * second / total * closeness
        resultant = jnp.sqrt(jnp.maximum(total**2 + 2 * first * second * closeness, 1e-18))
        return self.log_area(resultant) + resultant - total


def cos(angle: Array) -> Array:
    """This is the cosine, several times faster than `jnp.cos`."""
    return 1 + _cosine_less_one()(angle)


def log_sum(logs: Sequence[Array]) -> Array:
    """This is `logsumexp` of a few arrays. XLA vectorizes it, which it does not over an axis of one array."""
    top = jax.lax.stop_gradient(reduce(jnp.maximum, logs))
    return top + jnp.log(sum(jnp.exp(each - top) for each in logs))


@cache
def _cosine_less_one() -> Callable[[Array], Array]:
    """XLA does not vectorize its own cosine, and would repeat a polynomial wherever its value is used.

    It stores a quotient. This one is exact to 15 digits, and JAX need not differentiate through it.
    """

    def with_slope(angle: Array) -> tuple[Array, Array]:
        half = angle / 2 - math.pi * jnp.round(angle / TURN)
        square, rise, run = half * half, 1.0, 21.0
        for odd in range(19, 0, -2):  # Lambert's continued fraction for the tangent
            rise, run = run, odd * run - square * rise
        rise *= half
        length = rise * rise + run * run
        return -2 * rise * rise / length, -2 * rise * run / length

    return _differentiable(with_slope)


@cache
def _log_circle_area() -> Callable[[Array], Array]:
    """This is log(2π·i0e(κ)) to 12 decimals, for κ ≥ 0. JAX's Bessel functions would take half of a fit."""
    middle = 10.0  # the κ that lies midway along the polynomial's range

    def leveled(place: Array) -> Array:
        kappa = middle * (1 + place) / (1 - place)
        return TURN * scipy.special.i0e(kappa) * np.sqrt(kappa + middle)

    curve = np.polynomial.Chebyshev.interpolate(leveled, 32).convert(kind=np.polynomial.Polynomial)

    def with_slope(kappa: Array) -> tuple[Array, Array]:
        inverse = 1 / (kappa + middle)
        place = 1 - 2 * middle * inverse
        height, rise = (_polynomial(each.coef.tolist(), place) for each in (curve, curve.deriv()))
        slope = inverse * (4 * middle * inverse * rise - height) / (2 * height)
        return jnp.log(height * height * inverse) / 2, slope

    return _differentiable(with_slope)


def _polynomial(coefficients: list[Array], x: Array) -> Array:
    """This is Estrin's scheme, whose steps need not wait for one another as Horner's do."""
    while len(coefficients) > 1:
        pairs = zip_longest(coefficients[::2], coefficients[1::2])
        coefficients, x = [low if high is None else low + high * x for low, high in pairs], x * x
    return coefficients[0]


def _differentiable(with_slope: Callable[[Array], tuple[Array, Array]]) -> Callable[[Array], Array]:
    def forward(places: tuple[Array], changes: tuple[Array]) -> tuple[Array, Array]:
        value, slope = with_slope(*places)
        return value, slope * changes[0]

    function = jax.custom_jvp(lambda place: with_slope(place)[0])
    function.defjvp(forward)
    return function
