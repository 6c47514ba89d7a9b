"""An encoder as a map of the chips that can be drawn."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from chromalex.arrays import Floats
from chromalex.color.display import lab_to_hex
from chromalex.naming.information.bottleneck import Solution
from chromalex.naming.information.measures import FLOOR, Meanings
from chromalex.naming.information.prior import StopReason
from chromalex.schema import Record

_LEAST_LISTED = 0.001


class SoftWord(Record):
    name: str
    usage: float
    """q(w): how often the word is used, under the prior."""
    hex: str
    """The color of its centroid under q(m|w)."""
    chips: list[int]
    """The numbers of the chips that get this word with a probability of 0.001 or more."""
    probabilities: list[float]
    """q(w|m) for those chips, to six decimals."""


class SoftMap(Record):
    complexity: float
    accuracy: float
    words: list[SoftWord]
    """The most used first."""
    labels: list[int]
    """Each chip's likeliest word."""
    certainty: list[float]
    """The probability of that word."""
    hex: list[str]
    """Each chip as the blend of its words' centroids."""

    def rows(self) -> pd.DataFrame:
        """The `probability` of each `word` for each `chip` that it is listed for."""
        return pd.DataFrame(
            {"word": word.name, "chip": chip, "probability": probability}
            for word in self.words
            for chip, probability in zip(word.chips, word.probabilities, strict=True)
        )


class OptimalMap(SoftMap):
    beta: float
    iterations: int
    stopped_by: StopReason


def soft_map(meanings: Meanings, encoder: Floats, names: Sequence[str] | None = None) -> SoftMap:
    joint = encoder * (meanings.prior + FLOOR)
    usage = joint.sum(axis=1)
    order = np.argsort(-usage, kind="stable")[: np.count_nonzero(usage)]
    centroids = joint[order] @ meanings.lab / usage[order, None]
    ranked = encoder[order]
    words = []
    for rank, (word, color) in enumerate(zip(order, lab_to_hex(centroids), strict=True)):
        listed = np.flatnonzero(encoder[word] >= _LEAST_LISTED)
        words.append(
            SoftWord(
                name=names[word] if names else str(rank + 1),
                usage=usage[word],
                hex=color,
                chips=(listed + 1).tolist(),
                probabilities=encoder[word, listed].round(6).tolist(),
            )
        )
    return SoftMap(
        complexity=meanings.complexity(encoder),
        accuracy=meanings.accuracy(encoder),
        words=words,
        labels=ranked.argmax(axis=0).tolist(),
        certainty=ranked.max(axis=0).round(6).tolist(),
        hex=lab_to_hex(ranked.T @ centroids),
    )


def optimal_map(meanings: Meanings, beta: float, solution: Solution) -> OptimalMap:
    drawn = dict(soft_map(meanings, solution.encoder))
    return OptimalMap(**drawn, beta=beta, iterations=solution.iterations, stopped_by=solution.stopped_by)
