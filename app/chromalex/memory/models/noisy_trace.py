"""The density of a response that is an estimate from a noisy trace, plus motor noise.

The trace is integrated out over cells that scale with its SD, so precise memory is resolved as well as poor.
Each cell gives a normal curve of responses, so the density integrates to 1 at any parameters.
"""

from collections.abc import Callable

import numpy as np

from chromalex.memory.condition import Condition
from chromalex.memory.geometry import TURN
from chromalex.memory.models.base import Values
from chromalex.memory.models.grid import SMOOTHING, points, read, wrapped
from chromalex.memory.traced import Array, Space, jax, jnp

_CENTERS = 240
# Each count is compiled anew, so there are few.
_CELLS = (32, 48, 80)
_SPREADS_FOR_MORE_CELLS = (0.06, 0.11)  # as shares of the circle or of the targets' span
# In SDs of the trace: cells are about even as far as the first, and widen out to the second.
_CORE, _REACH = 2.0, 9.0
_WIDEST_BLUR = 0.5  # any wider would reach around the circle


def trace_constants(condition: Condition) -> Values:
    """Gives `log_reported` fewer cells where a trace is too narrow to span much of a bias."""
    size = np.searchsorted(_SPREADS_FOR_MORE_CELLS, condition.spread / np.ptp(condition.span))
    return {"cells": np.linspace(-1, 1, _CELLS[size] + 1)}


def log_reported(
    p: Values, response: Array, center: Array, pull: Callable[[Array], Array], space: Space
) -> Array:
    """Gives the log density of a trace about `center`, plus its `pull`, plus motor noise."""
    edges, share = _cells(p.get("cells", np.linspace(-1, 1, _CELLS[-1] + 1)), p["memory_sd"], space)
    if space.circular:  # a row for each trial is read far faster than a value for each of its cells
        ends = edges + read(pull(points(_CENTERS)[:, None] + edges), center)
    else:
        ends = edges + pull(center[..., None] + edges)
    width = jnp.diff(ends)
    width = wrapped(width) if space.circular else width
    # Each cell is blurred into the next, or else a narrow motor noise would leave a comb of spikes.
    blur = (SMOOTHING * width) ** 2
    blur = jnp.minimum(blur, _WIDEST_BLUR**2) if space.circular else blur
    sharpness = jax.lax.rsqrt(p["motor_sd"] ** 2 + blur)
    miss = (response - center)[..., None] - (ends[..., :-1] + width / 2)
    miss = wrapped(miss) if space.circular else miss
    density = (share * sharpness * jnp.exp(-0.5 * (miss * sharpness) ** 2)).sum(axis=-1)
    return jnp.log(density / np.sqrt(TURN) + 1e-300)


def _cells(even: Array, sd: Array, space: Space) -> tuple[Array, Array]:
    """Gives the cells' edges about the center, and the share of the traces in each."""
    reach = _REACH * sd
    reach = np.pi * jnp.tanh(reach / np.pi) if space.circular else reach
    edges = _CORE * sd * jnp.sinh(even * jnp.arcsinh(reach / (_CORE * sd)))
    middle, width = (edges[1:] + edges[:-1]) / 2, jnp.diff(edges)

    def shares(variance: Array) -> Array:
        return jax.nn.softmax(space.closeness(middle) / variance + jnp.log(width))

    # The blur of the cells is taken out of the trace's own variance.
    return edges, shares(sd**2 - SMOOTHING**2 * shares(sd**2) @ width**2)
