"""The optimal soft naming system at one β, beside a language's own."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.color.display import lab_to_hex
from chromalex.errors import InputError
from chromalex.naming.data import Naming, as_language
from chromalex.naming.information.bottleneck import MAX_BETA, Solution, StopReason
from chromalex.naming.information.measures import FLOOR, Meanings, encoder_of
from chromalex.naming.information.scores import LanguageEfficiency, score_languages, word_counts
from chromalex.naming.information.shipped import shipped_frontier, shipped_system
from chromalex.naming.language import Language
from chromalex.result import Result
from chromalex.schema import Record

Beta = Annotated[float, Field(ge=1, le=MAX_BETA)]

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


class OptimalSystemResult(Result):
    """This is the optimal soft naming system at one β, beside a language if one was given."""

    optimal: OptimalMap
    language: SoftMap | None = None
    score: LanguageEfficiency | None = None
    gnid: float | None = None
    """The distance between the language and the optimal system at this β."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: system.rows() for name, system in self if isinstance(system, SoftMap)}

    def headlines(self) -> list[str]:
        best = self.optimal
        bits = f"complexity {best.complexity:.3f}, accuracy {best.accuracy:.3f} bits"
        own = [self.score.headline()] if self.score else []
        return [f"optimal at β = {best.beta:.5g}: {len(best.words)} words, {bits}", *own]


@analysis
def optimal_system(
    language: Naming | Language | None = None, *, beta: Beta | None = None
) -> OptimalSystemResult:
    """The most efficient soft naming system at any β, or at a language's fitted β (Zaslavsky et al. 2018).

    The tables `optimal` and `language` have the `probability` of each `word` for each `chip`, from 0.001 up.

    Args:
        language: A language to set beside it.
        beta: The weight of accuracy against complexity. By default, the language's fitted β.
    """
    meanings = shipped_frontier().meanings
    if language is None:
        if beta is None:
            raise InputError("beta: give a β from 1 to 8192, or a `language` whose fitted β to use.")
        return OptimalSystemResult(optimal=optimal_map(meanings, beta, shipped_system(beta)))
    own = as_language(language)
    (score,) = score_languages(shipped_frontier(), [own], shipped_system)
    beta, encoder = beta or score.beta, encoder_of(word_counts(own), meanings.prior)
    return OptimalSystemResult(
        optimal=optimal_map(meanings, beta, shipped_system(beta)),
        language=_soft_map(meanings, encoder, (own.data.words or own.data.terms) if own.data else own.words),
        score=score,
        gnid=meanings.gnid(encoder, shipped_system(beta).encoder),
    )


def _soft_map(meanings: Meanings, encoder: Floats, names: Sequence[str] | None = None) -> SoftMap:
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
    """Describes a solution as a soft map of the chips."""
    drawn = dict(_soft_map(meanings, solution.encoder))
    return OptimalMap(**drawn, beta=beta, iterations=solution.iterations, stopped_by=solution.stopped_by)
