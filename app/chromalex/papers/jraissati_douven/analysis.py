"""Runs the paper's analyses with the code that serves any other language."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.color.chips import HUE_COLUMNS, chips
from chromalex.errors import InputError
from chromalex.naming.data import Languages, Naming, language_list
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings, optimum_language, partition_language
from chromalex.naming.shipped import METHOD_SIZES, METHODS, load_language, method_solutions, shipped_wcs
from chromalex.papers.jraissati_douven import published
from chromalex.papers.jraissati_douven.models import (
    ChipPoint,
    CloserCounts,
    MapPanel,
    MethodScores,
    NamingStudyResult,
    PageTest,
    RotationCurve,
    SixIndices,
    StudiedLanguage,
)
from chromalex.papers.jraissati_douven.trend import page_trend
from chromalex.partitions.baselines import random_baseline
from chromalex.partitions.bounds.optima import stored_optima
from chromalex.partitions.indices import INDICES, compare, is_closer
from chromalex.partitions.objective import Objective
from chromalex.partitions.rotations import rotate, scorable_shifts, score_rotations
from chromalex.schema import Seed

_SAMPLES = 1000
# A creole with a Spanish lexicon: of the WCS languages with 11 terms, the nearest kin of French.
_STAND_IN = "Chavacano"
_FIGURE_10 = range(6, 12)
_FIGURE_7_SHIFTS = np.array([-10, -5, 5, 10])


def _solution(method: str, k: int) -> Language:
    return partition_language(method_solutions()[method, k], f"{method.upper()}, k = {k}")


@dataclass(frozen=True)
class _Scorer:
    objective: Objective
    solutions: dict[int, Language]
    seed: int

    def panels(self, *languages: Language) -> list[MapPanel]:
        return [MapPanel.of(one, w=self.objective.score(one.labels).w) for one in languages]

    def method_scores(self, k: int) -> MethodScores:
        scores = {method: self.objective.score(method_solutions()[method, k]).w for method in METHODS}
        return MethodScores(k=k, **scores, optimum=stored_optima()[k].w, proved=stored_optima()[k].proved)

    def examine(self, languages: list[Language]) -> tuple[list[StudiedLanguage], list[RotationCurve]]:
        rotations = score_rotations(self.objective, np.array([language.labels for language in languages]))
        rows, curves = [], []
        for i, one in enumerate(languages):
            baseline = random_baseline(self.objective, one.named, one.k, _SAMPLES, self.seed)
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
        baseline = random_baseline(self.objective, named, k, _SAMPLES, self.seed)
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


@analysis
def study(
    french: Naming | Language | None = None,
    wcs: Languages | None = None,
    *,
    solutions: Literal["optimum", "pso"] = "optimum",
    wcs_min_chips: Annotated[int, Field(ge=1, le=10)] = 1,
    seed: Seed = 0,
    settings: MapSettings = MapSettings(),
) -> NamingStudyResult:
    """Jraissati and Douven (2017), recomputed: do W-optimal partitions resemble languages beyond six terms?

    The table `rows` has each number of the paper's text as `published` and `computed`. `table1` to `table3`
    and `figure3` to `figure10` hold the data of the paper's tables and figures, and `french` sets French as
    published beside the language in its place and the WCS's with 11 terms.

    Args:
        french: A language to put in French's place. Without one, Figs 6 and 7 show Chavacano.
        wcs: The WCS languages: by default the shipped mode maps, or `read_naming` of the survey's archive.
        solutions: What languages are compared with: the best partitions known, or those of the paper's PSO.
        wcs_min_chips: `min_chips` for the WCS languages, which decides how many terms each has. Above 1 it
            needs their answers.
        settings: The mode map's settings for the language in French's place.
    """
    survey = shipped_wcs() if wcs is None else language_list(wcs, "wcs")
    default = next((one for one in survey if one.name.startswith(_STAND_IN)), None)
    own = apply_settings(french or default or load_language(_STAND_IN), settings)
    if not own.on_chips or len(scorable_shifts(own.named, 1)[0]) < HUE_COLUMNS:
        raise InputError(
            f"french: the paper turns a map to every hue column, "
            f"and {own.name} names too few of the chips for that."
        )
    mapped = [apply_settings(one, MapSettings(min_chips=wcs_min_chips)) for one in survey]
    groups = {
        k: group
        for k in _FIGURE_10
        if (group := [one for one in mapped if one.k == k and one.on_chips and one.named.all()])
    }
    if len(groups.get(6, [])) < 2:
        raise InputError(
            "wcs: fewer than two of these name every chip with six terms. Give the whole survey."
        )
    targets = {}
    for k in (*METHOD_SIZES, own.k):
        by_pso = solutions == "pso" and k in METHOD_SIZES
        if (target := _solution("pso", k) if by_pso else optimum_language(k)) is None:
            raise InputError(f"french: {own.name} has {k} terms, not 2 to 20. Choose its terms with `keep`.")
        targets[k] = target
    table = chips()
    scorer = _Scorer(Objective(table.lab), targets, seed)
    rows, curves = scorer.examine([own, *groups[6], *groups.get(11, [])])
    end = 1 + len(groups[6])
    stand_in, six, eleven = rows[0], rows[1:end], rows[end:]
    by_k = [scorer.closer_counts(f"WCS languages with {k} terms", group) for k, group in groups.items()]
    own_counts = scorer.closer_counts(own.name, [own])
    trends = [_page_test(by_k, "the six indices, on the WCS languages")]
    if own.k == 11:
        with_french = [*(row for row in by_k if row.k < 11), own_counts]
        trends.append(_page_test(with_french, f"the six indices, with {own.name} alone at k = 11"))
    turned = zip(_FIGURE_7_SHIFTS, rotate(own.labels, _FIGURE_7_SHIFTS), strict=True)
    (original,) = scorer.panels(own)
    rotated = scorer.panels(*(replace(own, name=_shift_name(shift), labels=row) for shift, row in turned))
    return NamingStudyResult(
        rows=published.six_term_rows(six)
        + published.eleven_term_rows(eleven, stand_in if french else None)
        + published.trend_rows(trends[0]),
        table1=[scorer.method_scores(k) for k in METHOD_SIZES],
        table2=six,
        table2_mean=scorer.mean_indices("Mean", groups[6]),
        table3=[*(row for row in by_k if row.k in (6, 11)), own_counts],
        eleven=eleven,
        french=stand_in,
        published_french=published.FRENCH,
        chips=[
            ChipPoint(number=i + 1, hex=table.hex[i], lab=lab) for i, lab in enumerate(table.lab.tolist())
        ],
        figure3=scorer.panels(*(_solution(method, 6) for method in ("rkk", "pso", "pam"))),
        figure4=scorer.panels(*(_solution(method, k) for k in (3, 4, 5) for method in ("rkk", "pso"))),
        figure5=scorer.panels(targets[11]),
        figure6=[original],
        # A term keeps its color as it turns.
        figure7=[panel.model_copy(update={"colors": original.colors}) for panel in rotated],
        figure8=curves[:end],
        figure9=scorer.panels(*(targets[k] for k in range(7, 11))),
        figure10=by_k,
        trends=trends,
    )
