"""A 2AFC study's settings and its choice of pairs, shared by the designer and the power simulation."""

from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field

from chromalex.analysis import Options
from chromalex.arrays import Bools, Floats, Ints
from chromalex.color.munsell import parse_hue, parse_notation
from chromalex.color.renotation import nearest_hues
from chromalex.errors import InputError
from chromalex.experiments.crossover import Speakers
from chromalex.experiments.plan import MAX_TRIALS
from chromalex.experiments.prediction.categories import MEMORY_SD, Basis, MemorySd
from chromalex.experiments.prediction.pair_selection import leads, matched_couples
from chromalex.experiments.prediction.stimuli import Stimuli, study_stimuli
from chromalex.experiments.settings import Repetitions
from chromalex.memory.discrimination import choice_probability
from chromalex.naming.data import Naming
from chromalex.naming.language import Language
from chromalex.partitions.objective import squared_distances
from chromalex.schema import Name


class StudyOptions(Options):
    """The options of a 2AFC study of two languages: the model, the choice of pairs, and the test."""

    basis: Basis = "auto"
    memory_sd: MemorySd = MEMORY_SD
    similarity_scale: float = Field(default=10.0, ge=0.5, le=1000)
    """The ΔE over which similarity falls by a factor of e (Eq 15). Smaller makes subjects more accurate."""
    delta_e: float = Field(default=15.0, gt=0, le=200)
    """How far apart the two colors of a pair are."""
    tolerance: float = Field(default=5.0, ge=0, le=200)
    """How far from `delta_e` a pair may be."""
    match_within: float = Field(default=1.0, ge=0, le=200)
    """Each pair that favors `a` is matched with one that favors `b` and is this close to it in ΔE."""
    pairs: int = Field(default=16, ge=2, le=100, multiple_of=2)
    """At most this many."""
    srgb_only: bool = False
    hues: list[Name] | None = Field(default=None, min_length=2, max_length=2, examples=[["5BG", "10PB"]])
    """Use only the Munsell hues from the first round to the second. Other colors take the nearest hue."""
    repetitions: Repetitions = 5
    """Showings of each pair in each order."""
    subject_sd: float = Field(default=0.3, ge=0, le=1)
    """The SD between subjects of the logarithm of the similarity scale."""
    alpha: float = Field(default=0.05, ge=0.0001, le=0.2)
    power: float = Field(default=0.8, ge=0.5, le=0.99)


USUAL_STUDY = StudyOptions()
# Every pair of colors is weighed, so a larger palette is thinned at random.
_MOST_COLORS = 1000


@dataclass(frozen=True)
class Plan:
    """A plan holds the pairs that were chosen for a study, and what the model predicts for them."""

    options: StudyOptions
    stimuli: Stimuli
    colors: int
    candidates: int
    # Indexed by couple, best first, then by which language the pair favors, then by the pair's two stimuli.
    pairs: Ints
    delta_e: Floats
    # The median speaker's, by language, couple, side and which of the pair is the target.
    accuracy: Floats
    # For each language, the weight on its own predictions, against the other's, that leaves it the lead that
    # is expected to hold for other speakers. None without single answers.
    own_weight: Floats | None

    @property
    def replicated(self) -> float | None:
        """The share of the languages' difference that those weights leave."""
        return None if self.own_weight is None else float(self.own_weight.sum() - 1)

    def speakers(self, memory_sd: float) -> tuple[Speakers, Speakers]:
        by_side = self.pairs.transpose(1, 0, 2)
        advantage = self.stimuli.advantage(by_side, memory_sd) / self.options.similarity_scale
        assert self.own_weight is not None
        weight, advantage = self.own_weight[:, None, None], advantage.reshape(2, 2, -1)
        a, b = weight * advantage + (1 - weight) * advantage[::-1]
        return Speakers(a, self.options.subject_sd), Speakers(b, self.options.subject_sd)

    def trials(self, repetitions: int) -> int:
        return self.pairs.size * repetitions

    @property
    def most_repetitions(self) -> int:
        return MAX_TRIALS // self.trials(1)


def plan_study(a: Naming | Language | str, b: Naming | Language | str, options: StudyOptions) -> Plan:
    """Chooses the pairs that favor each language, matched on ΔE."""
    stimuli = study_stimuli(a, b, options.basis)
    usable = _usable(stimuli, options)
    colors = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(usable))[:_MOST_COLORS])
    distance = np.sqrt(squared_distances(stimuli.lab[colors], stimuli.lab[colors]))
    in_band = np.triu(np.abs(distance - options.delta_e) <= options.tolerance, 1)
    pairs, delta_e = colors[np.argwhere(in_band)], distance[in_band]
    couples = _couples(stimuli, pairs, delta_e, options)
    if not len(couples):
        raise InputError(
            f"delta_e: no two pairs match. Usable colors: {usable.sum()}; pairs of them "
            f"{options.delta_e:g} ± {options.tolerance:g} ΔE apart: {len(pairs)}. "
            "Widen tolerance, match_within or hues"
            + (", or allow colors outside sRGB." if options.srgb_only else ".")
        )
    accuracy, weight = _by_target(stimuli, pairs[couples], options), None
    if stimuli.halves:
        weight = _own_weight(leads(accuracy.mean(axis=-1)), _held_out(stimuli, pairs, delta_e, options))
    return Plan(options, stimuli, len(colors), len(pairs), pairs[couples], delta_e[couples], accuracy, weight)


def _own_weight(apparent: Floats, held_out: Floats) -> Floats:
    """Each language has a weight of its own, because one may have much noisier data than the other."""
    if apparent.sum() > 0:
        weight = np.clip((held_out + apparent[::-1]) / apparent.sum(), 0, 1)
        if weight.sum() > 1:
            return weight
    return np.full(2, 0.5)


def _by_target(stimuli: Stimuli, pairs: Ints, options: StudyOptions, multiple: float = 1) -> Floats:
    advantage = stimuli.advantage(pairs, multiple * options.memory_sd)
    return choice_probability(advantage, 1 / options.similarity_scale)


def _accuracy(stimuli: Stimuli, pairs: Ints, options: StudyOptions, multiple: float = 1) -> Floats:
    return _by_target(stimuli, pairs, options, multiple) @ [0.5, 0.5]


def _couples(stimuli: Stimuli, pairs: Ints, delta_e: Floats, options: StudyOptions) -> Ints:
    def accuracy(some: Ints, multiple: float) -> Floats:
        return _accuracy(stimuli, pairs[some], options, multiple)

    count = options.pairs // 2
    return matched_couples(accuracy, delta_e, count, options.match_within, options.similarity_scale)


def _held_out(stimuli: Stimuli, pairs: Ints, delta_e: Floats, options: StudyOptions) -> Floats:
    """Each language's mean lead on pairs that are chosen on half of the naming data and scored on the rest.

    The most extreme of many pairs owe part of their difference to who happened to be asked.
    """
    halves = [replace(stimuli, categories=half) for half in stimuli.halves]
    chosen = [pairs[_couples(half, pairs, delta_e, options)] for half in halves]
    scores = [leads(_accuracy(halves[at ^ 1], each, options)) for at, each in enumerate(chosen) if len(each)]
    return np.mean(scores or [np.zeros(2)], axis=0)


def _usable(stimuli: Stimuli, options: StudyOptions) -> Bools:
    usable = stimuli.named & stimuli.in_gamut if options.srgb_only else stimuli.named
    if options.hues is None:
        return usable
    try:
        first, last = map(parse_hue, options.hues)
    except InputError as error:
        raise InputError(f"hues: {error}") from None
    notated = [parse_notation(color).hue for color in stimuli.munsell]
    hues = np.array(notated, dtype=float) if notated else nearest_hues(stimuli.lab)
    return usable & ((hues - first) % 100 <= (last - first) % 100)
