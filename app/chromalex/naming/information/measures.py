"""What a naming system costs and what it conveys."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.naming.information.cells import Cells
from chromalex.partitions.objective import Objective, squared_distances
from chromalex.stopping import stop_if_abandoned

# 1 / (2σ²), with the perceptual variance σ² = 64 of Zaslavsky et al. (2018).
_MEANING_SCALE = 1 / 128
# Keeps logarithms finite, and their products with any probability clear of slow subnormal numbers.
FLOOR = 1e-200
LEAST_EXPONENT = -200.0
# Less information than this is rounding error.
_NOTHING = 1e-12
_WORDS_AT_ONCE = 128
_COLORS_AT_ONCE = 512


def entropy(probabilities: Floats) -> float:
    """-Σ p·log2 p over every entry."""
    return float(-np.vdot(probabilities, np.log2(probabilities + FLOOR)))


def mutual_information(joint: Floats) -> float:
    """Between the rows and the columns of a joint distribution, in bits.

    >>> mutual_information(np.eye(4) / 4)
    2.0
    """
    return max(entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)) - entropy(joint), 0.0)


@dataclass(frozen=True)
class Meanings:
    """What a speaker wants to convey: color c with probability `prior[c]`, as m_c(u) ∝ exp(-ΔE²/128).

    With `cells`, u runs over those, each weighted by its number of colors, and not over every color.
    """

    lab: Floats
    prior: Floats
    cells: Cells | None = None

    @cached_property
    def beliefs(self) -> Floats:
        """m_c(u): a row for each meaning."""
        centers, sizes = (self.cells.centers, self.cells.sizes) if self.cells else (self.lab, 1)
        distances = squared_distances(self.lab, centers)
        exponent = _MEANING_SCALE * (distances.min(axis=1, keepdims=True) - distances)
        similarity = sizes * np.exp(np.maximum(exponent, LEAST_EXPONENT))
        return similarity / similarity.sum(axis=1, keepdims=True)

    @cached_property
    def coarse(self) -> "Meanings":
        """The same with a meaning for each cell, which is small enough to anneal."""
        assert self.cells is not None
        prior = np.bincount(self.cells.of_color, self.prior).astype(float)
        return Meanings(self.cells.centers, prior, self.cells)

    @cached_property
    def joint(self) -> Floats:
        return self.prior[:, None] * self.beliefs

    @cached_property
    def likeness(self) -> Floats:
        """The product of two colors' rows is how much it adds to accuracy that their names vary together."""
        # The last column keeps some likeness between colors that are all far apart.
        return np.column_stack([self.joint / np.sqrt(self.joint.sum(axis=0) + FLOOR), self.prior / 10])

    @cached_property
    def max_complexity(self) -> float:
        """H(M): the complexity of a word for every color."""
        return entropy(self.prior)

    @cached_property
    def max_accuracy(self) -> float:
        """I(M;U): the accuracy of a word for every color."""
        return mutual_information(self.joint)

    def complexity(self, encoder: Floats) -> float:
        """I(M;W)."""
        return mutual_information(encoder * self.prior)

    def accuracy(self, encoder: Floats) -> float:
        """I(W;U)."""
        return mutual_information(encoder @ self.joint)

    def gnid(self, a: Floats, b: Floats) -> float | None:
        """1 - I(W;V) / max(I(W;W'), I(V;V')): 0 for equal encoders, 1 for unrelated ones.

        Undefined when neither says anything (Zaslavsky et al. 2018).
        """
        most = max(self.shared(a, a), self.shared(b, b))
        return 1 - self.shared(a, b) / most if most > _NOTHING else None

    def cost(self, labels: Ints) -> float:
        """The listener's mean surprisal, in bits, at the color that was meant (Regier, Kemp and Kay 2015).

        On hearing w the listener believes l(i|w) ∝ Σ_{j in w} sim(i, j) over all colors. The mean is over the
        named colors, equally weighted.
        """
        members = (labels == np.arange(labels.max() + 1)[:, None]).astype(float)
        listener = members[:, :_COLORS_AT_ONCE] @ self._first_similarities
        for start in range(_COLORS_AT_ONCE, len(labels), _COLORS_AT_ONCE):
            stop_if_abandoned()
            rows = slice(start, start + _COLORS_AT_ONCE)
            listener += members[:, rows] @ Objective(self.lab).similarity(rows)
        named = np.flatnonzero(labels >= 0)
        meant = listener[labels[named], named] / listener.sum(axis=1)[labels[named]]
        return float(-np.log2(meant).mean())

    @cached_property
    def _first_similarities(self) -> Floats:
        """On the chips, these are all."""
        return Objective(self.lab).similarity(slice(_COLORS_AT_ONCE))

    def shared(self, a: Floats, b: Floats) -> float:
        """I(W;V), a block of words at a time: free naming can have thousands."""
        blocks = np.split(a * self.prior, range(_WORDS_AT_ONCE, len(a), _WORDS_AT_ONCE))
        joint_entropy = sum(entropy(block @ b.T) for block in blocks)
        return entropy(a @ self.prior) + entropy(b @ self.prior) - joint_entropy


def encoder_of(weights: Floats, prior: Floats) -> Floats:
    """The encoder of naming counts or proportions, chips by terms.

    A chip that nobody named gets the terms at their overall rates, so its name says nothing about it.
    """
    totals = weights.sum(axis=1)
    named = totals > 0
    encoder = weights.T / np.where(named, totals, 1.0)
    overall = encoder @ (prior + FLOOR)
    encoder[:, ~named] = (overall / overall.sum())[:, None]
    return encoder
