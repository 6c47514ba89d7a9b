"""Scores naming systems against a frontier, shipped or newly traced."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.legacy import Request
from chromalex.library import Library, Survey
from chromalex.naming.information.bottleneck import Solution
from chromalex.naming.information.frontier import Frontier
from chromalex.naming.information.measures import communicative_cost, encoder_of
from chromalex.naming.information.prior import StopReason
from chromalex.naming.mapping import require_answers
from chromalex.naming.modemap import naming_counts
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import is_fragment
from chromalex.partitions.objective import Objective
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId, resolve_language

MAX_LANGUAGES = 300
_SURVEYS: tuple[Survey, ...] = ("wcs", "marjieh")


class EfficiencyRequest(Request):
    languages: list[LanguageId] | None = Field(None, max_length=MAX_LANGUAGES)
    """By default the WCS's and Marjieh et al.'s, if those sources have been added, and every upload."""
    optima: bool = False
    """Also score the W-optimal partitions for k = 2 to 20."""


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


class FrontierPoint(Record):
    beta: float
    complexity: float
    accuracy: float
    words: int
    iterations: int
    stopped_by: StopReason


class EfficiencyResult(Result):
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

    def tables(self) -> dict[str, Table]:
        prior = [{"chip": chip, "probability": share} for chip, share in enumerate(self.prior, 1)]
        return super().tables() | {"prior": prior}


@dataclass(frozen=True)
class NamingSystem:
    id: str = field(compare=False)
    name: str
    source: str
    note: str | None
    basis: Literal["answers", "partition"]
    labels: Ints
    words: tuple[str, ...]
    # Chips by words.
    counts: Floats

    @property
    def caveat(self) -> str | None:
        """Why its scores do not compare with those of a survey's languages."""
        if is_fragment(self.labels):
            return "Its many unnamed chips count as saying nothing, which distorts every score."
        if self.basis == "answers" and self.counts.sum(axis=1).max() <= 1 and not (self.counts % 1).any():
            return "With one answer a chip, its loss is higher than that of many speakers pooled."
        return None


@dataclass(frozen=True)
class ChosenSystems:
    systems: tuple[NamingSystem, ...]
    missing_sources: tuple[str, ...]


def load_system(language_id: str, library: Library) -> NamingSystem:
    """A language by its single answers, never its mode map, which would overstate its loss."""
    language = resolve_language(language_id, library)
    about = language.id, language.name, language.source, language.note
    if language.source in ("optimum", "partition"):
        members = (language.labels[:, None] == np.arange(language.k)).astype(float)
        return NamingSystem(*about, "partition", language.labels, language.words, members)
    data = require_answers(language)
    return NamingSystem(*about, "answers", language.labels, data.words or data.terms, naming_counts(data))


def load_systems(choice: EfficiencyRequest, library: Library) -> ChosenSystems:
    ids, missing = choice.languages, []
    if ids is None:
        missing = [name for name in _SURVEYS if not library.has_source(name)]
        ids = [language for name in _SURVEYS if name not in missing for language in library.survey(name)]
        ids += library.uploaded_languages()
    optima = [f"optimum-{k}" for k in stored_optima()] if choice.optima else []
    systems = tuple(load_system(language, library) for language in dict.fromkeys([*ids, *optima]))
    return ChosenSystems(systems, tuple(missing))


def score_systems(
    frontier: Frontier, systems: Sequence[NamingSystem], optimal_at: Callable[[float], Solution]
) -> list[LanguageEfficiency]:
    meanings = frontier.meanings
    similarity = Objective(meanings.lab).similarity()
    scores = []
    for system in systems:
        encoder = encoder_of(system.counts, meanings.prior)
        complexity, accuracy = meanings.complexity(encoder), meanings.accuracy(encoder)
        beta, epsilon = frontier.fit(complexity, accuracy)
        scores.append(
            LanguageEfficiency(
                id=system.id,
                name=system.name,
                source=system.source,
                note=" ".join(filter(None, (system.note, system.caveat))) or None,
                averaged=system.basis == "answers" and not system.caveat,
                basis=system.basis,
                terms=int(system.labels.max()) + 1,
                chips=int((system.labels >= 0).sum()),
                complexity=complexity,
                accuracy=accuracy,
                beta=beta,
                epsilon=epsilon,
                gnid=meanings.gnid(encoder, optimal_at(beta).encoder),
                cost=communicative_cost(similarity, system.labels),
            )
        )
    return scores


def summarize(
    frontier: Frontier, scores: list[LanguageEfficiency], chosen: ChosenSystems
) -> EfficiencyResult:
    spoken = [score for score in scores if score.averaged]
    distances = [score.gnid for score in spoken if score.gnid is not None]
    return EfficiencyResult(
        languages=scores,
        frontier=[FrontierPoint(**step._asdict()) for step in reversed(frontier.steps)],
        max_complexity=frontier.meanings.max_complexity,
        max_accuracy=frontier.meanings.max_accuracy,
        mean_epsilon=float(np.mean([score.epsilon for score in spoken])) if spoken else None,
        mean_gnid=float(np.mean(distances)) if distances else None,
        missing_sources=list(chosen.missing_sources),
        prior=frontier.meanings.prior.tolist(),
    )
