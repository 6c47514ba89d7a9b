"""Scores naming systems against a frontier, shipped or newly traced."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Literal

import numpy as np
import pandas as pd

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.naming.data import Languages, language_list
from chromalex.naming.information.bottleneck import Solution, StopReason
from chromalex.naming.information.measures import communicative_cost, encoder_of
from chromalex.naming.information.shipped import shipped_frontier, shipped_system
from chromalex.naming.information.tracing import Frontier
from chromalex.naming.language import Language
from chromalex.naming.mapping import optimum_language, require_answers
from chromalex.naming.modemap import naming_counts
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import is_fragment
from chromalex.partitions.objective import Objective
from chromalex.result import Result
from chromalex.schema import Record


class Selection(list[Language]):
    """A selection is the languages to score, with the public sources that were missing from it."""

    missing_sources: Sequence[str] = ()


class LanguageEfficiency(Record):
    id: str
    name: str
    source: str
    basis: Literal["answers", "partition"]
    """What was scored: the proportions of all single answers, or a bare partition."""
    terms: int
    """Modal terms."""
    chips: int
    """Named chips. The others count as saying nothing, which lowers both complexity and accuracy."""
    complexity: float
    """I(M;W), in bits."""
    accuracy: float
    """I(W;U), in bits."""
    beta: float
    epsilon: float
    """The loss of efficiency at the fitted β, in bits."""
    gnid: float | None
    """The distance from the optimal system at the fitted β; null if neither carries information."""
    cost: float
    """The mode map's communicative cost, in bits."""
    averaged: bool
    """Whether it is in the means: it has several answers to a chip, and names three quarters of the chips."""
    note: str | None

    def headline(self) -> str:
        bits = f"complexity {self.complexity:.3f}, accuracy {self.accuracy:.3f}, ε = {self.epsilon:.3f} bits"
        return f"{self.name}: {bits}. {self.note or ''}"


class FrontierPoint(Record):
    beta: float
    complexity: float
    accuracy: float
    words: int
    iterations: int
    stopped_by: StopReason


class EfficiencyResult(Result):
    """These are languages' complexity and accuracy, beside the frontier (Zaslavsky et al. 2018)."""

    languages: list[LanguageEfficiency]
    frontier: list[FrontierPoint]
    """From β = 1 upward."""
    max_complexity: float
    """H(M), in bits."""
    max_accuracy: float
    """I(M;U), in bits."""
    mean_epsilon: float | None
    """Over the languages that are `averaged`."""
    mean_gnid: float | None
    missing_sources: list[str]
    """Public sources whose languages would be listed by default, had they been added."""
    prior: list[float]
    """In chip-number order."""

    def tables(self) -> dict[str, pd.DataFrame]:
        prior = pd.DataFrame({"chip": np.arange(len(self.prior)) + 1, "probability": self.prior})
        return super().tables() | {"prior": prior}

    def headlines(self) -> list[str]:
        lines = [row.headline() for row in self.languages] if len(self.languages) <= 3 else []
        mean = "" if self.mean_epsilon is None else f", mean ε = {self.mean_epsilon:.3f} bits"
        return lines or [
            f"{len(self.languages)} languages, a frontier of {len(self.frontier):,} points{mean}"
        ]


@analysis
def efficiency(languages: Languages = (), *, optima: bool = False) -> EfficiencyResult:
    """Languages' complexity, accuracy, ε, β, gNID and communicative cost, with the efficiency frontier.

    The measures are those of Zaslavsky et al. (2018) and Regier, Kemp and Kay (2015), in bits, under the
    shipped prior. The tables are `languages` (`complexity`, `accuracy`, `beta`, `epsilon`, `gnid`, `cost`),
    `frontier` (`beta`, `complexity`, `accuracy`, `words`) and `prior` (`chip`, `probability`).

    Args:
        languages: Naming data of any number of languages, or languages with their answers, or partitions.
        optima: Also score the W-optimal partitions for k = 2 to 20.
    """
    return summarize(shipped_frontier(), select(languages, optima), shipped_system)


def select(languages: Languages, optima: bool) -> Selection:
    """The languages to score, each of which is a partition or has its answers."""
    chosen = Selection(language_list(languages))
    chosen.missing_sources = getattr(languages, "missing_sources", ())
    for language in chosen:
        if not _is_partition(language):
            require_answers(language)
    ids = {language.id for language in chosen}
    stored = map(optimum_language, stored_optima()) if optima else ()
    chosen.extend(optimum for optimum in stored if optimum and optimum.id not in ids)
    return chosen


def word_counts(language: Language) -> Floats:
    """Counts of chips by words. A language's are its answers, since its mode map would overstate its loss."""
    if _is_partition(language):
        return (language.labels[:, None] == np.arange(language.k)).astype(float)
    return naming_counts(require_answers(language))


def score_languages(
    frontier: Frontier, languages: Sequence[Language], optimal_at: Callable[[float], Solution]
) -> list[LanguageEfficiency]:
    """Scores each language against the frontier at the β that fits it best."""
    meanings = frontier.meanings
    similarity = Objective(meanings.lab).similarity()
    scores = []
    for language in languages:
        counts = word_counts(language)
        encoder, caveat = encoder_of(counts, meanings.prior), _caveat(language, counts)
        complexity, accuracy = meanings.complexity(encoder), meanings.accuracy(encoder)
        beta, epsilon = frontier.fit(complexity, accuracy)
        scores.append(
            LanguageEfficiency(
                id=language.id,
                name=language.name,
                source=language.source,
                note=" ".join(filter(None, (language.note, caveat))) or None,
                averaged=not _is_partition(language) and not caveat,
                basis="partition" if _is_partition(language) else "answers",
                terms=language.k,
                chips=int(language.named.sum()),
                complexity=complexity,
                accuracy=accuracy,
                beta=beta,
                epsilon=epsilon,
                gnid=meanings.gnid(encoder, optimal_at(beta).encoder),
                cost=communicative_cost(similarity, language.labels),
            )
        )
    return scores


def summarize(
    frontier: Frontier, chosen: Selection, optimal_at: Callable[[float], Solution]
) -> EfficiencyResult:
    """Scores the languages, and averages over those with enough answers."""
    scores = score_languages(frontier, chosen, optimal_at)
    spoken = [score for score in scores if score.averaged]
    distances = [score.gnid for score in spoken if score.gnid is not None]
    return EfficiencyResult(
        languages=scores,
        frontier=[FrontierPoint(**step._asdict()) for step in reversed(frontier.steps)],
        max_complexity=frontier.meanings.max_complexity,
        max_accuracy=frontier.meanings.max_accuracy,
        mean_epsilon=fmean(score.epsilon for score in spoken) if spoken else None,
        mean_gnid=fmean(distances) if distances else None,
        missing_sources=list(chosen.missing_sources),
        prior=frontier.meanings.prior.tolist(),
    )


def _is_partition(language: Language) -> bool:
    return language.source in ("optimum", "partition")


def _caveat(language: Language, counts: Floats) -> str | None:
    """Why its scores do not compare with those of a survey's languages."""
    if is_fragment(language.labels):
        return "Its many unnamed chips count as saying nothing, which distorts every score."
    if not _is_partition(language) and counts.sum(axis=1).max() <= 1 and not (counts % 1).any():
        return "With one answer a chip, its loss is higher than that of many speakers pooled."
    return None
