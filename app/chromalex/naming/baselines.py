"""A language against chance: its W and its likeness to the optimum, beside those of random clusterings."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import CHIP_COUNT
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.language import Language
from chromalex.naming.mapping import optimum_language, partition_language
from chromalex.naming.subject import NamingMap, NamingRequest, OneLanguage, Subject, naming_map
from chromalex.partitions.baselines import Baseline, random_baseline
from chromalex.partitions.batch import W_ROUNDING
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import INDICES, IndexName, compare, is_closer, shared_chips
from chromalex.partitions.objective import UNNAMED, Objective
from chromalex.partitions.search import best_partition
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.work import Work

Samples = Annotated[int, Field(ge=10, le=5000, description="How many random clusterings to draw.")]

_BINS = 30


class BaselineSettings(NamingRequest):
    samples: Samples = 1000
    against: LanguageId | None = None
    """What the indices compare with. By default, the usual W's optimum with as many categories."""


class BaselineRequest(BaselineSettings, OneLanguage):
    pass


class LanguageOptimumRequest(BaselineSettings):
    language: LanguageId


class Standing(Record):
    measure: Literal["w"] | IndexName
    value: float
    """The language's."""
    random_mean: float
    random_sd: float
    better: int
    """How many random clusterings do better: a higher W, or an index that shows more likeness."""
    worse: int
    edges: list[float]
    counts: list[int]
    """The random clusterings' histogram, between `edges`."""


class BaselineResult(Result):
    language: NamingMap
    samples: int
    w: Standing
    z: float | None
    """The language's W, in standard deviations above the random mean."""
    optimum_w: float | None
    """The best W known for as many categories on the same chips. If null, job `language-optimum` finds it."""
    optimum_proved: bool
    share: float | None
    """The language's W as a share of the way from the random mean to `optimum_w`."""
    against: NamingMap | None
    shared_chips: int
    indices: list[Standing]
    """Against `against`, on the chips that both name."""

    def tables(self) -> dict[str, Table]:
        measures = [self.w, *self.indices]
        optimum = {"optimum": self.optimum_w, "share": self.share}
        return {
            "summary": [
                measure.model_dump(exclude={"edges", "counts"})
                | {"samples": self.samples}
                | {"chips": self.language.chips if measure is self.w else self.shared_chips}
                | (optimum if measure is self.w else dict.fromkeys(optimum))
                for measure in measures
            ],
            "histograms": [
                {"measure": measure.measure, "from": low, "to": high, "clusterings": count}
                for measure in measures
                for low, high, count in zip(measure.edges, measure.edges[1:], measure.counts, strict=False)
            ],
        }


@dataclass(frozen=True)
class BaselineInputs:
    subject: Subject
    against: Language | None
    # The best partition of the language's own chips under the request's W, if it is known.
    optimum: Language | None
    proved: bool


def baseline_inputs(subject: Subject, request: BaselineSettings, library: Library) -> BaselineInputs:
    language = subject.language
    stored = optimum_language(language.k)
    stored_applies = language.named.all() and request.is_usual_w
    if stored and not stored_applies:
        stored = replace(stored, name=f"{stored.name} on all chips, under the usual W")
    against = resolve_language(request.against, library) if request.against else stored
    if stored is None or not stored_applies:
        return BaselineInputs(subject, against, None, proved=False)
    # The WCS's table is within ΔE 0.1 of the chips: near enough to share their optima, but not their proofs.
    proved = request.palette == "chips" and stored_optima()[language.k].proved
    return BaselineInputs(subject, against, stored, proved)


def measure(request: BaselineSettings, inputs: BaselineInputs, work: Work) -> BaselineResult:
    language, objective, against = inputs.subject.language, inputs.subject.objective, inputs.against
    baseline = random_baseline(objective, language.named, language.k, request.samples, request.seed)
    w = objective.score(language.labels).w
    optimum_w = objective.score(inputs.optimum.labels).w if inputs.optimum else None
    shared = int(shared_chips(language.labels, against.labels)) if against else 0
    return BaselineResult(
        language=naming_map(language),
        samples=request.samples,
        w=_standing("w", w, baseline.w, baseline.count_above(w), baseline.count_below(w)),
        z=baseline.z_score(w),
        optimum_w=optimum_w,
        optimum_proved=inputs.proved,
        share=None if optimum_w is None else baseline.share_of_way(w, optimum_w),
        against=naming_map(against) if against else None,
        shared_chips=shared,
        indices=_index_standings(language, against, baseline) if against and shared >= 2 else [],
    )


def _index_standings(language: Language, against: Language, baseline: Baseline) -> list[Standing]:
    own, random = (
        compare(language.labels, against.labels),
        compare(baseline.labels, against.labels[language.named]),
    )
    return [
        _standing(
            index,
            float(own[index]),
            random[index],
            better=int(is_closer(index, random[index], own[index]).sum()),
            worse=int(is_closer(index, own[index], random[index]).sum()),
        )
        for index in INDICES
    ]


def _standing(
    name: Literal["w"] | IndexName, value: float, random: Floats, better: int, worse: int
) -> Standing:
    low, high = random.min(), random.max()
    if name == "sj":
        # Whole numbers need bins of a whole width, or the histogram shows a false ripple.
        width = (high - low) // _BINS + 1
        edges = np.arange(low - 0.5, high + width, width)
    else:
        margin = 0.0 if high - low > W_ROUNDING else 0.01
        edges = np.linspace(low - margin, high + margin, _BINS + 1)
    return Standing(
        measure=name,
        value=value,
        random_mean=random.mean(),
        random_sd=random.std(ddof=1),
        better=better,
        worse=worse,
        edges=edges.tolist(),
        counts=np.histogram(random, edges)[0].tolist(),
    )


def _load(language_id: str, request: BaselineSettings, library: Library) -> BaselineInputs:
    subject = Subject.of(resolve_language(language_id, library, request), request, library)
    return baseline_inputs(subject, request, library)


def _search(chunk: tuple[Objective, int, int]) -> Ints:
    return best_partition(*chunk)


def _measure_with_search(
    request: LanguageOptimumRequest, inputs: BaselineInputs, work: Work
) -> BaselineResult:
    language, objective = inputs.subject.language, inputs.subject.objective
    labels = np.full(CHIP_COUNT, UNNAMED)
    labels[language.named] = work.call(_search, (objective.subset(language.named), language.k, request.seed))
    optimum = partition_language(labels, f"Best partition found for k = {language.k}")
    against = inputs.against if request.against else optimum
    return measure(request, replace(inputs, against=against, optimum=optimum, proved=False), work)


BASELINE = Analysis(
    kind="baseline",
    summary="A language's W and likeness to the optimum, against random clusterings",
    request=BaselineRequest,
    result=BaselineResult,
    load=lambda request, library: _load(request.id, request, library),
    run=measure,
    route="GET /languages/{id}/baseline",
)
LANGUAGE_OPTIMUM = Analysis(
    kind="language-optimum",
    summary="The same as `baseline`, after searching for the optimum on the language's own chips and W",
    request=LanguageOptimumRequest,
    result=BaselineResult,
    load=lambda request, library: _load(request.language, request, library),
    run=_measure_with_search,
)
