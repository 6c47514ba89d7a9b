"""Equates scores to one number of speakers, and gives their standard errors over speakers.

Pooled answers look more informative the fewer they are. Where a color has more speakers than are wanted, the
score is averaged over subsets of them. Where it has fewer, the score is carried on along a + b/√n, with b
from leaving out each speaker in turn, which also gives the jackknife's standard error.

A speaker's quirks run across neighboring colors, and so pass for information. Speakers who each name only
some of the colors show less of that, so the scores are also carried to speakers who name them all.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import scipy

from chromalex.arrays import Bools, Floats, Ints
from chromalex.io.answers import Answers, NamingData
from chromalex.naming.information.measures import Meanings
from chromalex.stopping import stop_if_abandoned

USUAL_SPEAKERS = 25
LEAST_SPEAKERS = 3
# Of answers with no speakers, a color keeps about this many at most.
MOST_SPEAKERS = 1000
# More speakers than this are left out in as many groups.
_MOST_GROUPS = 40
# Languages' curves differ from a + b/√n. In the WCS, that errs by about this share of the way carried.
_EXTRAPOLATION_ERROR = 0.2
# With this share of the colors named by each speaker, the rest would move ε by about a thousandth of a bit.
_NEARLY_ALL = 0.97
# With fewer other colors named by the same speaker, how their names vary together is lost in noise.
_LEAST_OTHER_COLORS = 4
_TURNS = 5
_ENTRIES_AT_ONCE = 2**17


class Equated(NamedTuple):
    """These have an entry or a column for each score."""

    values: Floats
    # Each row's squares add up to the variance of `values`, so a weighted sum of scores has a variance too.
    deviations: Floats
    # None where speakers are not told apart, or name very few colors each: how they differ is then unknown.
    degrees_of_freedom: int | None


@dataclass(frozen=True)
class Panel:
    """A panel is a language's answers on the colors scored, with speakers and terms numbered from 0."""

    answers: Answers
    colors: int
    # False where a "speaker" is only an answer's place among its color's, in a random order.
    told_apart: bool

    @classmethod
    def of(cls, answers: Answers, colors: int, told_apart: bool) -> "Panel":
        """Numbers speakers and terms by their answers, so that no score depends on names or on row order."""
        given = answers.count > 0
        answers = Answers(*(column[given] for column in vars(answers).values()))
        mark = answers.count * np.sqrt(answers.chip + 2.0)
        term = _numbered_by(answers.term, mark)
        if told_apart:
            speaker = _numbered_by(answers.speaker, mark * np.sqrt(term + 1.0))
            return cls(Answers(speaker, answers.chip.astype(np.intp), term, answers.count), colors, True)
        return cls(_dealt(answers.chip.astype(np.intp), term, answers.count), colors, False)

    @cached_property
    def terms(self) -> int:
        return int(self.answers.term.max()) + 1

    @cached_property
    def speakers(self) -> int:
        return int(self.answers.speaker.max()) + 1

    @cached_property
    def _sittings(self) -> tuple[Ints, Ints, Ints]:
        """Each distinct color and speaker, in that order, and which of those each answer belongs to."""
        pairs, which = np.unique(
            self.answers.chip * self.speakers + self.answers.speaker, return_inverse=True
        )
        return pairs // self.speakers, pairs % self.speakers, which

    @cached_property
    def depth(self) -> Ints:
        """How many speakers named each color."""
        return np.bincount(self._sittings[0], minlength=self.colors)

    @property
    def complete(self) -> bool:
        """Whether every speaker named every color that has a name, or nearly."""
        return bool(self.depth[self.depth > 0].mean() >= _NEARLY_ALL * self.speakers)

    @cached_property
    def counts(self) -> Floats:
        """Terms by colors."""
        return self._tally(slice(None))

    def left_out(self, groups: int, turns: Ints | None = None) -> tuple[Iterator[Floats], Ints]:
        """The counts without each group of speakers, and how many speakers each color then has.

        With `turns`, each color starts that many groups on, so that no speaker leaves all colors at once.
        """
        color, speaker, which = self._sittings
        place = (speaker if turns is None else speaker + turns[color]) % groups
        gone = np.bincount(place * self.colors + color, minlength=groups * self.colors)
        depths = self.depth - gone.reshape(groups, self.colors)
        group = place.astype(np.uint8)[which]
        parts = np.split(
            np.argsort(group, kind="stable"), np.cumsum(np.bincount(group, minlength=groups))[:-1]
        )
        # A color that only this group named keeps its answers, so that the colors stay the same.
        counts = (
            self.counts - self._tally(rows) * (left > 0) for rows, left in zip(parts, depths, strict=True)
        )
        return counts, np.where(depths > 0, depths, self.depth)

    def subsets(self, size: int, how_many: int) -> Iterator[Floats]:
        """The counts of `size` speakers to a color, taken in turns so that all count about equally."""
        for turn in range(how_many):
            yield self._tally(np.flatnonzero(self._chosen(size, turn, how_many)[self._sittings[2]]))

    def overlap(self, size: int, likeness: Floats) -> float:
        """The chance that answers to two like colors are one speaker's, in a subset of `size` to a color.

        Two colors count by the product of their rows of `likeness`.
        """
        color, speaker = (each[self._chosen(size, 1, 2)] for each in self._sittings[:2])
        shares = 1 / np.minimum(self.depth, size)[color]
        named = scipy.sparse.csr_array((shares, (speaker, color)), (self.speakers, self.colors))
        blocks = (named[at : at + MOST_SPEAKERS] @ likeness for at in range(0, self.speakers, MOST_SPEAKERS))
        own, everyone = np.vecdot(likeness, likeness), (self.depth > 0) @ likeness
        together = sum(np.vdot(block, block) for block in blocks) - shares**2 @ own[color]
        return float(together / max(everyone @ everyone - own @ (self.depth > 0), 1e-12))

    def _chosen(self, size: int, turn: int, turns: int) -> Bools:
        """Which sittings are in one subset."""
        place, depth = self._places
        return (place + turn * depth // turns) % depth < size

    @cached_property
    def _places(self) -> tuple[Ints, Ints]:
        """Each sitting's place among its color's, and how many those are."""
        color = self._sittings[0]
        return np.arange(len(color)) - np.searchsorted(color, color), self.depth[color]

    def _tally(self, rows: Ints | slice) -> Floats:
        cells = self.answers.term[rows] * self.colors + self.answers.chip[rows]
        counts = np.bincount(cells, self.answers.count[rows], self.terms * self.colors)
        return counts.reshape(self.terms, self.colors).astype(np.float32)


def equate(
    panel: Panel, meanings: Meanings, score: Callable[[Floats], Floats], speakers: int
) -> Equated | None:
    """The scores that `speakers` speakers who name every color would give, unless there are too few to tell.

    `score` takes a stack of counts, terms by colors, and gives a row of scores for each.
    """
    prior = meanings.prior

    def scarcity(depth: Ints) -> Floats:
        return np.where(depth > 0, depth, speakers) ** -0.5 @ prior

    def scores(tables: Iterable[Floats]) -> Floats:
        waiting, rows = iter(tables), []
        while batch := list(islice(waiting, max(1, _ENTRIES_AT_ONCE // panel.counts.size))):
            stop_if_abandoned()
            rows.append(score(np.stack(batch)))
        return np.concatenate(rows).astype(float)

    # A color that the language has no term for is the same with any number of speakers.
    named = panel.depth > 0
    if (
        not prior[named].any()
        or np.average(panel.depth[named] ** -0.5, weights=prior[named]) ** -2 < LEAST_SPEAKERS - 0.5
    ):
        return None
    groups = min(panel.speakers, _MOST_GROUPS)
    tables, depths = panel.left_out(groups)
    (whole,), jackknife = scores([panel.counts]), scores(tables)
    slope = (jackknife.mean(axis=0) - whole) / (scarcity(depths).mean() - scarcity(panel.depth))
    deviations = [(jackknife - jackknife.mean(axis=0)) * np.sqrt((groups - 1) / groups)]
    if panel.depth.max() > speakers:
        whole = scores(panel.subsets(speakers, groups)).mean(axis=0)
    subset_scarcity = scarcity(np.minimum(panel.depth, speakers))
    carried = slope * (speakers**-0.5 - subset_scarcity)
    deviations.append(_EXTRAPOLATION_ERROR * carried[None])
    values = whole + carried
    if not panel.told_apart or panel.complete:
        return Equated(values, np.vstack(deviations), groups - 1 if panel.told_apart else None)

    overlap = panel.overlap(panel.speakers, meanings.likeness)
    if overlap * panel.depth.sum() < _LEAST_OTHER_COLORS:
        return Equated(values, np.vstack(deviations), None)
    turns = np.random.default_rng(0).integers(groups, size=(_TURNS, panel.colors))
    apart = np.array([scores(panel.left_out(groups, each)[0]).mean(axis=0) for each in turns])
    # The jackknife's bias, less that with the colors apart, is what this much overlap adds to a score.
    added = (groups - 1) * (jackknife.mean(axis=0) - apart) / overlap
    lacking = 1 - panel.overlap(speakers, meanings.likeness) / subset_scarcity**2
    completed = added * lacking / speakers
    mean = completed.mean(axis=0)
    # The answers as they are have one turn's noise, and the mean of the turns adds its own.
    deviations += [(completed - mean) * np.sqrt((1 + 1 / _TURNS) / (_TURNS - 1))]
    errors = np.vstack([*deviations, _EXTRAPOLATION_ERROR * mean])
    return Equated(values + mean, errors, groups - 1)


def speakers_to_a_color(data: NamingData) -> int:
    """The median over the colors named. Where speakers are not told apart it counts answers, if whole."""
    answers = data.answers
    if data.speakers:
        pairs = np.unique(
            (answers.chip.astype(np.intp) * len(data.speakers) + answers.speaker)[answers.count > 0]
        )
        depth = np.bincount(pairs // len(data.speakers))
    elif (answers.count % 1).any():
        return 0
    else:
        depth = np.bincount(answers.chip, answers.count)
    return int(np.median(depth[depth > 0]))


def _numbered_by(codes: Ints, marks: Floats) -> Ints:
    """The codes renumbered from 0, in an order that follows their total marks and is unrelated to them."""
    used = np.flatnonzero(np.bincount(codes))
    totals = np.bincount(codes, marks)[used]
    number = np.zeros(used[-1] + 1, dtype=np.intp)
    number[used[np.argsort((totals % 1).round(6), kind="stable")]] = np.arange(len(used))
    return number[codes]


def _dealt(color: Ints, term: Ints, count: Floats) -> Answers:
    """Counts as single answers, each given to the next speaker in a random order for its color."""
    rng, terms = np.random.default_rng(0), term.max() + 1
    cells, which = np.unique(color * terms + term, return_inverse=True)
    color, term, count = cells // terms, cells % terms, np.bincount(which, count).astype(float)
    kept = rng.binomial(
        count.astype(np.int64), np.minimum(1, MOST_SPEAKERS / np.bincount(color, count)[color])
    )
    color, term = np.repeat(color, kept), np.repeat(term, kept)
    term = term[np.argsort(color + rng.random(len(color)))]
    return Answers(np.arange(len(color)) - np.searchsorted(color, color), color, term, np.ones(len(color)))
