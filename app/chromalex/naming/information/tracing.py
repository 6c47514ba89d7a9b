"""Infers a prior and traces a frontier in short chunks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.naming.information.bottleneck import MAX_ITERATIONS, TOLERANCE, beta_schedule
from chromalex.naming.information.frontier import Frontier, Step, anneal, is_anchor, pack
from chromalex.naming.information.measures import Meanings, encoder_of
from chromalex.naming.information.prior import Capacity, capacity_prior
from chromalex.work import Work

STEPS = 1500
# Without these, the average is within 0.01 of the prior that Zaslavsky et al. (2018) published. They were
# found by regressing that prior on the 110 languages' own.
_LEFT_OUT = (7, 19, 20, 25, 27, 31, 38, 48, 70, 78, 80, 88, 91, 92, 93)
PRIOR_LANGUAGES = tuple(f"wcs-{number}" for number in range(1, 111) if number not in _LEFT_OUT)

# A chunk ends once it has done this many iterations times words: a fraction of a second.
_CHUNK_WORK = 30_000
# An iteration also costs about this much before its first word.
_OVERHEAD_WORDS = 10
# The share of a frontier's time that the coarse half of the schedule takes.
_COARSE_SHARE = 0.85


@dataclass(frozen=True)
class _Stretch:
    lab: Floats
    prior: Floats
    start: Floats
    betas: Floats
    first_step: int
    tolerance: float
    max_iterations: int


def infer_prior(counts: Sequence[Floats], work: Work) -> tuple[Floats, int]:
    """The mean of the languages' capacity-achieving priors, and how many solves hit their iteration limit."""
    capacities = list(work.map(_capacity, counts))
    unfinished = sum(capacity.stopped_by != "converged" for capacity in capacities)
    return np.mean([capacity.prior for capacity in capacities], axis=0), unfinished


def trace_frontier(
    meanings: Meanings,
    work: Work,
    steps: int = STEPS,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Frontier:
    """Anneal from a word for every chip. Each step starts from the last, so the chunks run in turn."""
    betas = beta_schedule(steps)
    encoder: Floats = np.eye(len(meanings.prior))
    solved: list[Step] = []
    anchors: dict[int, Ints] = {}
    while (done := len(solved)) < steps:
        stretch = _Stretch(
            meanings.lab, meanings.prior, encoder, betas[done:], done, tolerance, max_iterations
        )
        more, packed, encoder = work.call(_anneal, stretch)
        solved += more
        anchors |= packed
        share = np.interp(len(solved), [0, steps // 2, steps], [0, _COARSE_SHARE, 0.98])
        work.report(float(share), beta=solved[-1].beta, words=solved[-1].words)
    return Frontier(meanings, tuple(solved), anchors)


def _capacity(counts: Floats) -> Capacity:
    return capacity_prior(encoder_of(counts, np.ones(len(counts))))


def _anneal(stretch: _Stretch) -> tuple[list[Step], dict[int, Ints], Floats]:
    meanings = Meanings(stretch.lab, stretch.prior)
    path = anneal(meanings, stretch.start, stretch.betas, stretch.tolerance, stretch.max_iterations)
    steps, anchors, spent = [], {}, 0
    for index, (step, encoder) in enumerate(path, stretch.first_step):
        steps.append(step)
        if is_anchor(index):
            anchors[index] = pack(encoder)
        spent += step.iterations * (step.words + _OVERHEAD_WORDS)
        if spent >= _CHUNK_WORK:
            break
    return steps, anchors, encoder
