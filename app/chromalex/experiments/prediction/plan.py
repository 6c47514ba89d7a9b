"""A 2AFC study's request and its choice of pairs, shared by the designer and the power simulation."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from chromalex.arrays import Bools, Floats, Ints
from chromalex.color.munsell import parse_hue, parse_notation
from chromalex.errors import InputError
from chromalex.experiments.crossover import Speakers
from chromalex.experiments.prediction.categories import MEMORY_SD, Basis, MemorySd
from chromalex.experiments.prediction.pair_selection import leads, matched_couples
from chromalex.experiments.prediction.stimuli import Stimuli, load_stimuli
from chromalex.legacy import Request
from chromalex.library import Library
from chromalex.memory.discrimination import choice_probability
from chromalex.memory.stimuli import in_field
from chromalex.partitions.objective import squared_distances
from chromalex.schema import Name
from chromalex.service.languages import LanguageId

Repetitions = Annotated[int, Field(ge=1, le=50)]


class DesignRequest(Request):
    a: LanguageId = Field(examples=["marjieh-russian"])
    """A language id, or a hue-line preset: `english`, `berinmo` or `himba`."""
    b: LanguageId = Field(examples=["marjieh-english"])
    """Of the same sort as `a`."""
    basis: Basis = "auto"
    memory_sd: MemorySd = MEMORY_SD
    similarity_scale: float = Field(10.0, ge=0.5, le=1000)
    """The ΔE over which similarity falls by a factor of e (Eq 15). Smaller makes subjects more accurate."""
    delta_e: float = Field(15.0, gt=0, le=200)
    """How far apart the two colors of a pair are."""
    tolerance: float = Field(5.0, ge=0, le=200)
    """How far from `delta_e` a pair may be."""
    match_within: float = Field(1.0, ge=0, le=200)
    """Each pair that favors `a` is matched with one that favors `b` and is this close to it in ΔE."""
    pairs: int = Field(16, ge=2, le=100, multiple_of=2)
    """At most this many."""
    srgb_only: bool = False
    hues: list[Name] | None = Field(None, min_length=2, max_length=2, examples=[["5BG", "10PB"]])
    """Use only the Munsell hues from the first round to the second."""
    repetitions: Repetitions = 5
    """Showings of each pair in each order."""
    subject_sd: float = Field(0.3, ge=0, le=1)
    """The SD between subjects of the logarithm of the similarity scale."""
    alpha: float = Field(0.05, ge=0.0001, le=0.2)
    power: float = Field(0.8, ge=0.5, le=0.99)


@dataclass(frozen=True)
class Plan:
    stimuli: Stimuli
    candidates: int
    # Indexed by couple, best first, then by which language the pair favors, then by the pair's two stimuli.
    pairs: Ints
    delta_e: Floats
    # The median speaker's, by language, couple and side.
    accuracy: Floats
    # For each language, the weight on its own predictions, against the other's, that leaves it the lead that
    # is expected to hold for other speakers. None without single answers.
    own_weight: Floats | None

    @property
    def replicated(self) -> float | None:
        """The share of the languages' difference that those weights leave."""
        return None if self.own_weight is None else float(self.own_weight.sum() - 1)

    def speakers(self, request: DesignRequest, memory_sd: float) -> tuple[Speakers, Speakers]:
        by_side = self.pairs.transpose(1, 0, 2)
        advantage = self.stimuli.advantage(by_side, memory_sd) / request.similarity_scale
        assert self.own_weight is not None
        weight, advantage = self.own_weight[:, None, None], advantage.reshape(2, 2, -1)
        a, b = weight * advantage + (1 - weight) * advantage[::-1]
        return Speakers(a, request.subject_sd), Speakers(b, request.subject_sd)

    def trials(self, repetitions: int) -> int:
        return self.pairs.size * repetitions


def load_plan(request: DesignRequest, library: Library) -> Plan:
    stimuli = load_stimuli(request.a, request.b, request.basis, library)
    usable = _usable(stimuli, request)
    distance = np.sqrt(squared_distances(stimuli.lab, stimuli.lab))
    in_band = np.abs(distance - request.delta_e) <= request.tolerance
    pairs = np.argwhere(np.triu(in_band & usable & usable[:, None], 1))
    delta_e = distance[pairs[:, 0], pairs[:, 1]]
    accuracy = _accuracy(stimuli, pairs, request)
    couples = matched_couples(accuracy, delta_e, request.pairs // 2, request.match_within)
    if not len(couples):
        raise InputError(
            f"delta_e: no two pairs match. Usable colors: {usable.sum()}; pairs of them "
            f"{request.delta_e:g} ± {request.tolerance:g} ΔE apart: {len(pairs)}. "
            "Widen tolerance, match_within or hues"
            + (", or allow colors outside sRGB." if request.srgb_only else ".")
        )
    weight = None
    if stimuli.halves:
        weight = _own_weight(leads(accuracy, couples), _held_out(stimuli, pairs, delta_e, request))
    return Plan(stimuli, len(pairs), pairs[couples], delta_e[couples], accuracy[:, couples], weight)


def _own_weight(apparent: Floats, held_out: Floats) -> Floats:
    """Each language has a weight of its own, because one may have much noisier data than the other."""
    if apparent.sum() > 0:
        weight = np.clip((held_out + apparent[::-1]) / apparent.sum(), 0, 1)
        if weight.sum() > 1:
            return weight
    return np.full(2, 0.5)


def _accuracy(stimuli: Stimuli, pairs: Ints, request: DesignRequest) -> Floats:
    advantage = stimuli.advantage(pairs, request.memory_sd)
    return choice_probability(advantage, 1 / request.similarity_scale) @ [0.5, 0.5]


def _held_out(stimuli: Stimuli, pairs: Ints, delta_e: Floats, request: DesignRequest) -> Floats:
    """Each language's mean lead on pairs that are chosen on half of the naming data and scored on the rest.

    The most extreme of many pairs owe part of their difference to who happened to be asked.
    """
    halves = [_accuracy(replace(stimuli, categories=half), pairs, request) for half in stimuli.halves]
    chosen = [matched_couples(each, delta_e, request.pairs // 2, request.match_within) for each in halves]
    scores = [leads(halves[at ^ 1], couples) for at, couples in enumerate(chosen) if len(couples)]
    return np.mean(scores or [np.zeros(2)], axis=0)


def _usable(stimuli: Stimuli, request: DesignRequest) -> Bools:
    usable = stimuli.named & stimuli.in_gamut if request.srgb_only else stimuli.named
    if request.hues is None:
        return usable
    with in_field("hues"):
        first, last = (parse_hue(hue) for hue in request.hues)
    hues = np.array([parse_notation(color).hue for color in stimuli.munsell], dtype=float)
    return usable & ((hues - first) % 100 <= (last - first) % 100)
