"""Runs the paper's analyses with the code that serves any other language."""

from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from chromalex.color.chips import chips
from chromalex.errors import InputError, MissingSourceError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, optimum_language, partition_language
from chromalex.naming.shipped import METHOD_SIZES, METHODS, method_solutions
from chromalex.naming.subject import map_fields
from chromalex.naming.trend import page_trend
from chromalex.papers.jraissati_douven import published
from chromalex.papers.jraissati_douven.models import (
    SAMPLES,
    ChipPoint,
    CloserCounts,
    MapPanel,
    MethodScores,
    NamingStudyRequest,
    NamingStudyResult,
    PageTest,
    RotationCurve,
    SixIndices,
    StudiedLanguage,
)
from chromalex.partitions.baselines import random_baseline
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import INDICES, compare, is_closer
from chromalex.partitions.objective import Objective
from chromalex.partitions.rotations import rotate, score_rotations
from chromalex.service.languages import all_languages, resolve_language
from chromalex.work import Work

# A creole with a Spanish lexicon: of the WCS languages with 11 terms, the nearest kin of French.
_CHAVACANO = "wcs-24"
_FIGURE_10 = range(6, 12)
_FIGURE_7_SHIFTS = np.array([-10, -5, 5, 10])


@dataclass(frozen=True)
class StudyInputs:
    french: Language
    # The WCS languages that name every chip, by their number of terms.
    wcs: dict[int, list[Language]]
    solutions: dict[int, Language]


def load(request: NamingStudyRequest, library: Library) -> StudyInputs:
    french = resolve_language(request.french or _CHAVACANO, library, request)
    if request.wcs_min_chips > 1 and not library.has_source("wcs"):
        raise MissingSourceError("wcs")
    languages = all_languages(library, MapSettings(min_chips=request.wcs_min_chips), ["wcs"])
    groups = {k: [one for one in languages if one.k == k and one.named.all()] for k in _FIGURE_10}
    solutions = {}
    for k in (*METHOD_SIZES, french.k):
        by_pso = request.solutions == "pso" and k in METHOD_SIZES
        if (solution := _solution("pso", k) if by_pso else optimum_language(k)) is None:
            raise InputError(
                f"french: {french.name} has {k} terms, not 2 to 20. Choose its terms with `keep`."
            )
        solutions[k] = solution
    return StudyInputs(french, {k: group for k, group in groups.items() if group}, solutions)


def _solution(method: str, k: int) -> Language:
    return partition_language(method_solutions()[method, k], f"{method.upper()}, k = {k}")


@dataclass(frozen=True)
class _Study:
    objective: Objective
    solutions: dict[int, Language]
    seed: int

    def panels(self, *languages: Language) -> list[MapPanel]:
        return [MapPanel(**map_fields(one), w=self.objective.score(one.labels).w) for one in languages]

    def method_scores(self, k: int) -> MethodScores:
        scores = {method: self.objective.score(method_solutions()[method, k]).w for method in METHODS}
        return MethodScores(k=k, **scores, optimum=stored_optima()[k].w, proved=stored_optima()[k].proved)

    def examine(self, languages: list[Language]) -> tuple[list[StudiedLanguage], list[RotationCurve]]:
        rotations = score_rotations(self.objective, np.array([language.labels for language in languages]))
        rows, curves = [], []
        for i, one in enumerate(languages):
            baseline = random_baseline(self.objective, one.named, one.k, SAMPLES, self.seed)
            w = rotations.w[i, 0]
            rows.append(
                StudiedLanguage(
                    **self.mean_indices(one.name, [one]).model_dump(),
                    id=one.id,
                    chips=one.named.sum(),
                    w=w,
                    random_lower=baseline.count_below(w),
                    random_higher=baseline.count_above(w),
                    better_rotations=rotations.better[i],
                    best_shift=rotations.best_shift[i],
                )
            )
            shifts, curve = rotations.shifts.tolist(), rotations.w[i].tolist()
            curves.append(RotationCurve(id=one.id, name=one.name, k=one.k, shifts=shifts, w=curve))
        return rows, curves

    def mean_indices(self, name: str, group: list[Language]) -> SixIndices:
        k = group[0].k
        indices = compare(np.array([language.labels for language in group]), self.solutions[k].labels)
        return SixIndices(name=name, k=k, **{index: fmean(indices[index]) for index in INDICES})

    def closer_counts(self, name: str, group: list[Language]) -> CloserCounts:
        """Every language of `group` has the same number of terms and names the same chips."""
        k, named = group[0].k, group[0].named
        means = self.mean_indices(name, group)
        baseline = random_baseline(self.objective, named, k, SAMPLES, self.seed)
        random = compare(baseline.labels, self.solutions[k].labels[named])
        counts = {index: is_closer(index, random[index], getattr(means, index)).sum() for index in INDICES}
        return CloserCounts(name=name, k=k, languages=len(group), **counts)


def _shift_name(shift: int) -> str:
    return f"{abs(shift)} columns {'right' if shift > 0 else 'left'}"


def _page_test(counts: list[CloserCounts], blocks: str) -> PageTest:
    trend = page_trend(np.array([[getattr(row, index) for row in counts] for index in INDICES]))
    return PageTest(
        blocks=blocks,
        treatments=[row.k for row in counts],
        statistic=trend.statistic,
        maximum=len(INDICES) * sum(rank**2 for rank in range(1, len(counts) + 1)),
        p=trend.p,
        z=trend.z,
    )


def run(request: NamingStudyRequest, inputs: StudyInputs, work: Work) -> NamingStudyResult:
    french, wcs, solutions = inputs.french, inputs.wcs, inputs.solutions
    table = chips()
    study = _Study(Objective(table.lab), solutions, request.seed)
    rows, curves = study.examine([french, *wcs[6], *wcs.get(11, [])])
    end = 1 + len(wcs[6])
    stand_in, six, eleven = rows[0], rows[1:end], rows[end:]
    by_k = [study.closer_counts(f"WCS languages with {k} terms", group) for k, group in wcs.items()]
    own_counts = study.closer_counts(french.name, [french])
    trends = [_page_test(by_k, "the six indices, on the WCS languages")]
    if french.k == 11:
        with_french = [*(row for row in by_k if row.k < 11), own_counts]
        trends.append(_page_test(with_french, f"the six indices, with {french.name} alone at k = 11"))
    turned = zip(_FIGURE_7_SHIFTS, rotate(french.labels, _FIGURE_7_SHIFTS), strict=True)
    (original,) = study.panels(french)
    rotated = study.panels(*(replace(french, name=_shift_name(shift), labels=row) for shift, row in turned))
    return NamingStudyResult(
        rows=published.six_term_rows(six)
        + published.eleven_term_rows(eleven, stand_in if request.french else None)
        + published.trend_rows(trends[0]),
        table1=[study.method_scores(k) for k in METHOD_SIZES],
        table2=six,
        table2_mean=study.mean_indices("Mean", wcs[6]),
        table3=[*(row for row in by_k if row.k in (6, 11)), own_counts],
        eleven=eleven,
        french=stand_in,
        published_french=published.FRENCH,
        chips=[
            ChipPoint(number=i + 1, hex=table.hex[i], lab=lab) for i, lab in enumerate(table.lab.tolist())
        ],
        figure3=study.panels(*(_solution(method, 6) for method in ("rkk", "pso", "pam"))),
        figure4=study.panels(*(_solution(method, k) for k in (3, 4, 5) for method in ("rkk", "pso"))),
        figure5=study.panels(solutions[11]),
        figure6=[original],
        # A term keeps its color as it turns.
        figure7=[panel.model_copy(update={"colors": original.colors}) for panel in rotated],
        figure8=curves[:end],
        figure9=study.panels(*(solutions[k] for k in range(7, 11))),
        figure10=by_k,
        trends=trends,
    )


NAMING_STUDY = Analysis(
    kind="jraissati-douven",
    summary="Jraissati and Douven (2017), recomputed",
    request=NamingStudyRequest,
    result=NamingStudyResult,
    load=load,
    run=run,
    route="GET /studies/jraissati-douven",
)
