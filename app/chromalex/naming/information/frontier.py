"""The efficiency frontier, traced by reverse annealing, and how far a naming system falls short of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.naming.information.bottleneck import Solution, solve
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.prior import StopReason

# One encoder in this many is kept, and the others are found again from the nearest one above.
_ANCHOR_EVERY = 10
_LEVELS = 255


class Step(NamedTuple):
    beta: float
    complexity: float
    accuracy: float
    words: int
    iterations: int
    stopped_by: StopReason


class Fit(NamedTuple):
    beta: float
    epsilon: float


def anneal(
    meanings: Meanings, start: Floats, betas: Floats, tolerance: float, max_iterations: int
) -> Iterator[tuple[Step, Floats]]:
    """Solve at each of the falling `betas` from the solution before, and yield each with its encoder."""
    encoder = start
    for beta in betas.tolist():
        encoder, iterations, stopped_by = solve(meanings, encoder, beta, tolerance, max_iterations)
        information = meanings.complexity(encoder), meanings.accuracy(encoder)
        yield Step(beta, *information, len(encoder), iterations, stopped_by), encoder


def is_anchor(step: int) -> bool:
    return step % _ANCHOR_EVERY == 0


def pack(encoder: Floats) -> Ints:
    """A byte for each entry, of its square root: close enough for a solve to start from."""
    return np.rint(np.sqrt(encoder) * _LEVELS).astype(np.uint8)


@dataclass(frozen=True)
class Frontier:
    meanings: Meanings
    # In the order solved, from the highest β down to 1.
    steps: tuple[Step, ...]
    # Packed encoders, by the index of their step.
    anchors: Mapping[int, Ints]

    @cached_property
    def _least_objective(self) -> tuple[Floats, Floats]:
        """Each β, and F* there. Any solved encoder can serve at any β, and so can one word, whose F is 0."""
        beta, complexity, accuracy = np.array([step[:3] for step in self.steps]).T
        return beta, np.array([(complexity - each * accuracy).min(initial=0) for each in beta])

    def fit(self, complexity: float, accuracy: float) -> Fit:
        """The β at which F is nearest to the least possible, F*, and the loss there, ε = (F - F*) / β."""
        beta, least = self._least_objective
        excess = complexity - beta * accuracy - least
        best = excess.argmin()
        return Fit(float(beta[best]), float(excess[best] / beta[best]))

    def system(self, beta: float) -> Solution:
        """The optimal encoder at any β from 1 to the frontier's highest."""
        nearest_above = max(step for step in self.anchors if self.steps[step].beta >= beta)
        start = np.square(self.anchors[nearest_above] / _LEVELS)
        return solve(self.meanings, start / start.sum(axis=0), beta)
