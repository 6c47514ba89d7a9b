"""How much of a mode map is owed to who happened to be asked: intervals from resampling speakers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import HUE_COLUMNS
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.language import Language, consecutive
from chromalex.naming.mapping import optimum_language, require_answers
from chromalex.naming.modemap import Rules, naming_counts
from chromalex.naming.resampling import resampled_maps
from chromalex.naming.subject import (
    NamingMap,
    NamingRequest,
    Subject,
    chip_table,
    naming_map,
)
from chromalex.partitions.indices import compare
from chromalex.partitions.objective import UNNAMED
from chromalex.partitions.rotations import rotation_shifts, score_rotations
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.work import Work

_SAMPLES_IN_A_CHUNK = 50


class ResampleRequest(NamingRequest):
    language: LanguageId
    samples: int = Field(1000, ge=20, le=10_000)
    level: float = Field(0.95, ge=0.5, le=0.999)
    """The share of the resamples that each interval holds."""
    step: int = Field(1, ge=1, le=HUE_COLUMNS // 2)
    """Hue columns between one rotation and the next."""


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
    language: NamingMap
    unit: Literal["speakers", "answers"]
    """What was resampled: `answers`, chip by chip, where the data do not tell speakers apart."""
    samples: int
    level: float
    intervals: list[ResampledValue]
    """W, the number of terms, and each index against the usual W's optimum with as many categories."""
    sizes: list[ResampledValue]
    """The number of chips of each term."""
    shifts: list[int]
    rotations: list[ResampledValue]
    """The change in W at each of `shifts`."""
    best_unrotated: float
    """The share of the resamples that no rotation improves."""
    stability: list[float | None]
    """For each chip, the share of the resamples in which it keeps its term."""

    def tables(self) -> dict[str, Table]:
        return super().tables() | {
            "stability": chip_table(term=self.language.by_chip(), stability=self.stability)
        }


@dataclass(frozen=True)
class ResampleInputs:
    subject: Subject
    rules: Rules
    optimum: Language | None
    step: int


@dataclass(frozen=True)
class _Measured:
    """One row for each map."""

    values: dict[str, Floats]
    sizes: Ints
    change: Floats
    better: Ints


def load(request: ResampleRequest, library: Library) -> ResampleInputs:
    language = resolve_language(request.language, library, request)
    data = require_answers(language)
    answers = naming_counts(data).sum(axis=1)
    if len(data.speakers) == 1 or answers.max() <= 1 or language.named.sum() < 2:
        raise InputError(f"language: {language.name} has only one speaker or one chip. Choose one with more.")
    if not data.speakers and not np.allclose(data.answers.count, np.rint(data.answers.count)):
        raise InputError(f"language: the counts of {language.name} are not whole numbers. Upload the counts.")
    subject = Subject.of(language, request, library)
    return ResampleInputs(subject, request.rules(data), optimum_language(language.k), request.step)


def run(request: ResampleRequest, inputs: ResampleInputs, work: Work) -> ResampleResult:
    language = inputs.subject.language
    chunks = [
        (inputs, min(_SAMPLES_IN_A_CHUNK, request.samples - start), [request.seed, start])
        for start in range(0, request.samples, _SAMPLES_IN_A_CHUNK)
    ]
    parts, kept = zip(*work.collect(_resample, chunks), strict=True)
    own, shifts = _measure(inputs, _modal_terms(language)[None]), rotation_shifts(request.step).tolist()
    sizes, change = (np.concatenate([getattr(part, name) for part in parts]) for name in ("sizes", "change"))

    def interval(name: str, estimate: float, draws: Floats) -> ResampledValue:
        low, high = np.quantile(draws, [(1 - request.level) / 2, (1 + request.level) / 2])
        return ResampledValue(
            measure=name, estimate=estimate, mean=draws.mean(), sd=draws.std(ddof=1), low=low, high=high
        )

    stability = np.sum(kept, axis=0) / request.samples
    return ResampleResult(
        language=naming_map(language),
        unit="speakers" if require_answers(language).speakers else "answers",
        samples=request.samples,
        level=request.level,
        intervals=[
            interval(name, estimate, np.concatenate([part.values[name] for part in parts]))
            for name, (estimate,) in own.values.items()
        ],
        sizes=[interval(term, own.sizes[0, i], sizes[:, i]) for i, term in enumerate(language.terms)],
        shifts=shifts,
        rotations=[interval(str(shift), own.change[0, i], change[:, i]) for i, shift in enumerate(shifts)],
        best_unrotated=(np.concatenate([part.better for part in parts]) == 0).mean(),
        stability=[share if named else None for share, named in zip(stability, language.named, strict=True)],
    )


def _modal_terms(language: Language) -> Ints:
    return np.array([*language.columns, UNNAMED])[language.labels]


def _resample(chunk: tuple[ResampleInputs, int, list[int]]) -> tuple[_Measured, Ints]:
    inputs, samples, seed = chunk
    language = inputs.subject.language
    original = _modal_terms(language)
    maps = resampled_maps(require_answers(language), inputs.rules, samples, np.random.default_rng(seed))
    # W compares only on the same chips, so every resample names exactly those that the language names.
    same_chips = np.where(language.named & (maps != UNNAMED), maps, original)
    return _measure(inputs, same_chips), (maps == original).sum(axis=0)


def _measure(inputs: ResampleInputs, maps: Ints) -> _Measured:
    labels = np.array([consecutive(row)[0] for row in maps])
    rotations = score_rotations(inputs.subject.objective, labels, inputs.step)
    values: dict[str, Floats] = {"w": rotations.w[:, 0], "terms": labels.max(axis=1) + 1.0}
    if inputs.optimum:
        values.update(compare(labels, inputs.optimum.labels).items())
    sizes = (maps[:, :, None] == inputs.subject.language.columns).sum(axis=1)
    return _Measured(values, sizes, rotations.change, rotations.better)


RESAMPLE = Analysis(
    kind="resample",
    summary="Intervals for a language's W, terms and indices, from resampling its speakers",
    request=ResampleRequest,
    result=ResampleResult,
    load=load,
    run=run,
)
