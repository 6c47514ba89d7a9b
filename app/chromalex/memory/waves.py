"""Smooth curves of the target, as sums of waves: harmonics on the circle, and cosines on a line."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.traced import Array

MOST_WAVES = 8
# A wave has an RMS of 0.71. A mixture of waves that the targets show less of than this cannot be measured.
_LEAST_RMS = 0.15


def drift_terms(circular: bool) -> int:
    """The first terms are the drift: a rotation and the first harmonic, or an offset and a slope."""
    return 3 if circular else 2


def terms(circular: bool, span: Array, target: Array, cos: Callable[[Array], Array] = np.cos) -> list[Array]:
    """The terms of a curve at each target. On a line, `span` holds the lowest and the highest target."""
    angle = target if circular else np.pi * (target - span[0]) / (span[1] - span[0])
    cosines, sines = [1 + 0 * target, cos(angle)], [0 * target, cos(angle - np.pi / 2)]
    for _ in range(MOST_WAVES - 1):
        for wave in (cosines, sines):
            wave.append(2 * cosines[1] * wave[-1] - wave[-2])
    if not circular:
        return [cosines[0], target - (span[0] + span[1]) / 2, *cosines[1:]]
    return [cosines[0], *(wave for pair in zip(cosines[1:], sines[1:], strict=True) for wave in pair)]


@dataclass(frozen=True)
class Basis:
    """A basis holds curves that are uncorrelated over some targets, each with an RMS of 1 there."""

    circular: bool
    span: Floats
    mixing: Floats  # terms by curves

    @classmethod
    def over(cls, circular: bool, span: Floats, targets: Floats, waves: int, beyond: int) -> Self:
        """The curves that so many waves add to the first `beyond` terms, as far as the targets show them."""
        distinct = len(np.unique(targets))
        waves = min(waves, MOST_WAVES, distinct // 2 if circular else distinct - 1)
        values = np.column_stack(terms(circular, span, targets))
        used = max(1 + 2 * waves if circular else 2 + waves, beyond)
        mixing = np.eye(values.shape[1])[:, beyond:used]
        mixing[:beyond] = -np.linalg.lstsq(values[:, :beyond], values[:, beyond:used], rcond=1e-9)[0]
        _, rms, axes = np.linalg.svd(values @ mixing / np.sqrt(len(targets)), full_matrices=False)
        return cls(circular, span, mixing @ axes[rms > _LEAST_RMS].T / rms[rms > _LEAST_RMS])

    def __len__(self) -> int:
        return self.mixing.shape[1]

    def at(self, targets: Floats) -> Floats:
        """The curves' values are targets by curves."""
        return np.column_stack(terms(self.circular, self.span, targets)) @ self.mixing
