"""How much of a mode map is owed to who happened to be asked: intervals from resampling speakers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.arrays import Floats, Ints
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.io.answers import NamingData
from chromalex.naming.data import Naming
from chromalex.naming.language import Language, consecutive
from chromalex.naming.mapping import MapSettings, apply_settings, optimum_language, require_answers
from chromalex.naming.maps import HueStep, NamingMap, measured
from chromalex.naming.modemap import modal_terms, naming_counts, naming_proportions, tally
from chromalex.partitions.batch import score_all
from chromalex.partitions.indices import compare
from chromalex.partitions.objective import UNNAMED, Objective
from chromalex.partitions.problem import Variant
from chromalex.partitions.rotations import scorable_shifts, score_rotations
from chromalex.result import Result
from chromalex.running import working
from chromalex.schema import Record, Seed
from chromalex.stopping import stop_if_abandoned

_SAMPLES_IN_A_CHUNK = 50


class ResampledValue(Record):
    measure: str
    estimate: float
    """From the data as they are."""
    mean: float
    """Over the resamples. Their maps are more ragged, so for W it is usually below the estimate."""
    sd: float
    low: float
    high: float


class ResampleResult(Result):
    """These are intervals for a language's measures, from resampling its speakers."""

    language: NamingMap
    unit: Literal["speakers", "answers"]
    """What was resampled: `answers`, chip by chip, where the data do not tell speakers apart."""
    samples: int
    level: float
    intervals: list[ResampledValue]
    """W, the number of terms and, on the chips, each index against the stored optimum with as many."""
    sizes: list[ResampledValue]
    """The number of chips of each term."""
    shifts: list[int]
    """Those that `rotations` scores. Empty off the chips."""
    rotations: list[ResampledValue]
    """The change in W at each of `shifts`."""
    best_unrotated: float | None
    """The share of the resamples that no rotation improves. Null if the map has no best rotation."""
    stability: list[float | None]
    """For each chip, the share of the resamples in which it keeps its term."""

    def tables(self) -> dict[str, pd.DataFrame]:
        language, tables = self.language, super().tables()
        words = dict(zip(language.terms, language.words, strict=True))
        stability = language.chip_table(term=language.by_chip(), stability=self.stability)
        return tables | {
            "sizes": tables["sizes"].assign(word=tables["sizes"]["measure"].map(words)),
            "stability": stability.assign(word=stability["term"].map(words)),
        }

    def headlines(self) -> list[str]:
        title = f"{self.language.name}: {self.level * 100:g}% intervals, resampling {self.unit}"
        first = self.intervals[:3]
        return [title, *(f"{r.measure} = {r.estimate:.6g} ({r.low:.6g} to {r.high:.6g})" for r in first)]


@analysis
def resample(
    language: Naming | Language,
    palette: Palette | None = None,
    *,
    samples: Annotated[int, Field(ge=20, le=10_000)] = 1000,
    level: Annotated[float, Field(ge=0.5, le=0.999)] = 0.95,
    step: HueStep = 1,
    seed: Seed = 0,
    settings: MapSettings = MapSettings(),
    variant: Variant = Variant(),
) -> ResampleResult:
    """Percentile intervals for a language's W, terms and indices, from resampling its speakers.

    The tables `intervals`, `sizes` and `rotations` have `measure`, `estimate`, `mean`, `sd`, `low` and
    `high`. `stability` has the share of resamples in which each chip keeps its term. The other arguments are
    those of `rotations`.

    Args:
        samples: How many bootstrap samples to draw.
        level: The share of the resamples that each interval holds.
    """
    own = apply_settings(language, settings)
    data = require_answers(own)
    if len(data.speakers) == 1 or naming_counts(data).sum(axis=1).max() <= 1 or own.named.sum() < 2:
        raise InputError(f"language: {own.name} has only one speaker or one chip. Choose one with more.")
    if not data.speakers and not np.allclose(data.answers.count, np.rint(data.answers.count)):
        raise InputError(f"language: the counts of {own.name} are not whole numbers. Give the counts.")
    objective, starts = variant.objective(measured(own, palette)), range(0, samples, _SAMPLES_IN_A_CHUNK)
    chunks = [(min(_SAMPLES_IN_A_CHUNK, samples - start), [seed, start]) for start in starts]
    shifts, all_round = scorable_shifts(own.named, step) if own.on_chips else (np.arange(0), False)
    with working("Resampling") as work:
        parts, kept = zip(*work.collect(partial(_resample, own, objective, shifts), chunks), strict=True)
    draws, observed = pd.concat(parts), _measure(own, objective, shifts, _term_columns(own)[None])
    low, high = draws.quantile([(1 - level) / 2, (1 + level) / 2]).to_numpy()
    summary = pd.DataFrame({"estimate": observed.iloc[0], "mean": draws.mean(), "sd": draws.std()})
    summary = summary.assign(low=low, high=high)
    stability = np.sum(kept, axis=0) / samples
    return ResampleResult(
        language=NamingMap.of(own),
        unit="speakers" if data.speakers else "answers",
        samples=samples,
        level=level,
        **{
            table: [
                {"measure": name, **row}
                for (group, name), row in zip(summary.index, summary.to_dict("records"), strict=True)
                if group == table
            ]
            for table in ("intervals", "sizes", "rotations")
        },
        shifts=shifts.tolist(),
        best_unrotated=draws["best"].to_numpy().mean() if all_round else None,
        stability=[share if named else None for share, named in zip(stability, own.named, strict=True)],
    )


def _term_columns(language: Language) -> Ints:
    """Each chip's term, as an index into all the terms of the language's answers, or -1."""
    return np.array([*language.columns, UNNAMED])[language.labels]


def _resample(
    language: Language, objective: Objective, shifts: Ints, chunk: tuple[int, list[int]]
) -> tuple[pd.DataFrame, Ints]:
    """The measures of some resamples, and in how many of them each chip keeps its term."""
    samples, seed = chunk
    data, original, rng = require_answers(language), _term_columns(language), np.random.default_rng(seed)
    maps = np.empty((samples, len(original)), dtype=np.intp)
    for row, counts in zip(maps, _bootstrap_counts(data, rng), strict=False):
        stop_if_abandoned()
        modal = modal_terms(counts, data.terms, replace(language.rules, seed=int(rng.integers(2**32))))
        row[:] = np.append(modal.terms, UNNAMED)[modal.labels]
    # W compares only on the same chips, so every resample names exactly those that the language names.
    same_chips = np.where(language.named & (maps != UNNAMED), maps, original)
    return _measure(language, objective, shifts, same_chips), (maps == original).sum(axis=0)


def _bootstrap_counts(data: NamingData, rng: np.random.Generator) -> Iterator[Floats]:
    """Redraws the speakers or, where the data do not tell them apart, each chip's answers on their own."""
    speakers, answers = len(data.speakers), data.answers
    while speakers:
        times_drawn = np.bincount(rng.integers(speakers, size=speakers), minlength=speakers)
        yield tally(replace(answers, count=answers.count * times_drawn[answers.speaker]), data)
    totals, proportions = np.rint(naming_counts(data).sum(axis=1)).astype(np.int64), naming_proportions(data)
    while True:
        yield rng.multinomial(totals, proportions).astype(float)


def _measure(language: Language, objective: Objective, shifts: Ints, maps: Ints) -> pd.DataFrame:
    """A row for each map, and a column for each measure, grouped by the result's tables."""
    labels = np.array([consecutive(row)[0] for row in maps])
    optimum = optimum_language(language.k) if language.on_chips else None
    indices = compare(labels, optimum.labels) if optimum else {}
    scored = score_rotations(objective, labels, shifts) if len(shifts) else None
    w = scored.w[:, 0] if scored else score_all(objective, labels)
    groups = {
        "intervals": pd.DataFrame({"w": w, "terms": labels.max(axis=1) + 1} | indices),
        "sizes": pd.DataFrame((maps[:, :, None] == language.columns).sum(axis=1), columns=language.terms),
    }
    if scored:
        groups["rotations"] = pd.DataFrame(scored.change, columns=shifts.astype(str))
        groups["best"] = pd.DataFrame({"unrotated": scored.better == 0})
    return pd.concat(groups, axis=1).astype(float)
