"""Mode maps of bootstrap samples of a language's speakers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import CHIP_COUNT
from chromalex.io.answers import NamingData
from chromalex.naming.modemap import Rules, mode_map, naming_counts, naming_proportions, tally
from chromalex.partitions.objective import UNNAMED
from chromalex.stopping import stop_if_abandoned


def resampled_maps(data: NamingData, rules: Rules, samples: int, rng: np.random.Generator) -> Ints:
    """`samples` by 330: each chip's modal term, as an index into `data.terms`, or -1."""
    maps = np.empty((samples, CHIP_COUNT), dtype=np.intp)
    draws = _draw_speakers(data, rng) if data.speakers else _draw_answers(data, rng)
    for row, counts in zip(maps, draws, strict=False):
        stop_if_abandoned()
        modal = mode_map(counts, data.terms, replace(rules, seed=int(rng.integers(2**32))))
        row[:] = np.append(modal.terms, UNNAMED)[modal.labels]
    return maps


def _draw_speakers(data: NamingData, rng: np.random.Generator) -> Iterator[Floats]:
    speakers, answers = len(data.speakers), data.answers
    while True:
        times_drawn = np.bincount(rng.integers(speakers, size=speakers), minlength=speakers)
        yield tally(replace(answers, count=answers.count * times_drawn[answers.speaker]), len(data.terms))


def _draw_answers(data: NamingData, rng: np.random.Generator) -> Iterator[Floats]:
    """Where the data do not tell speakers apart, each chip's answers are redrawn on their own."""
    totals, proportions = np.rint(naming_counts(data).sum(axis=1)).astype(np.int64), naming_proportions(data)
    while True:
        yield rng.multinomial(totals, proportions).astype(float)
