"""Fits the category adjustment model and its rivals to two-alternative forced choices."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.legacy import Analysis
from chromalex.memory.category_sources import CategoryCurves
from chromalex.memory.choice_fits import ChoiceLikelihood
from chromalex.memory.choice_trials import (
    MOST_MEANS,
    ChoiceMethod,
    ChoicePart,
    FitChoicesRequest,
    PlacedChoices,
    place_choices,
)
from chromalex.memory.comparison import Standings, compare, verdict
from chromalex.memory.comparison_result import ComparisonResult, PooledFit
from chromalex.memory.range_matching import PAPER_GRID, Panel, RangeMatchedFit, fit_range_matched
from chromalex.memory.statistics import cell_means, sums
from chromalex.memory.stimuli import CategoryView, defined
from chromalex.result import Table
from chromalex.schema import Record
from chromalex.work import Work


class MeanAccuracy(Record):
    group: str
    condition: str
    label: str
    n: int | None
    accuracy: float
    se: float | None


class PredictedAccuracy(Record):
    group: str
    condition: str
    model: str
    label: str
    p_correct: float
    range_matched: float | None = None


class GroupCategories(Record):
    group: str
    categories: list[CategoryView]
    category_curves: CategoryCurves


class FitChoicesResult(ComparisonResult):
    method: ChoiceMethod
    groups: list[GroupCategories]
    observed: list[MeanAccuracy]
    predicted: list[PredictedAccuracy]

    def tables(self) -> dict[str, Table]:
        categories = [{"group": each.group} | c.model_dump() for each in self.groups for c in each.categories]
        return (
            super().tables() | self.model_dump(include={"observed", "predicted"}) | {"categories": categories}
        )


def _fit(request: FitChoicesRequest, inputs: PlacedChoices, work: Work) -> FitChoicesResult:
    axis, method = inputs.axis, request.method or ("binomial" if inputs.counted else "range-matched")
    standings, predicted = (_binomial if method == "binomial" else _range_matched)(request, inputs, work)
    notes = axis.notes() + [note for named in inputs.named.values() for note in named.notes] + standings.notes
    return FitChoicesResult(
        axis=axis.view(inputs.domain),
        verdicts=[
            verdict(fits, part.contest.design)
            for fits, part in zip(standings.fits, inputs.parts, strict=True)
        ],
        fits=[fit for fits in standings.fits for fit in fits],
        subjects=standings.subjects,
        notes=list(dict.fromkeys(notes)),
        method=method,
        groups=[
            GroupCategories(
                group=name, categories=named.view(axis), category_curves=named.curves(axis, inputs.domain)
            )
            for name, named in inputs.named.items()
        ],
        observed=[
            MeanAccuracy(
                **part.names(),
                label=label,
                n=round(n) if inputs.counted else None,
                accuracy=mean,
                se=defined(se),
            )
            for part in inputs.parts
            for label, n, mean, se in zip(
                part.labels, part.observed.n, part.observed.mean, part.observed.se, strict=True
            )
        ],
        predicted=predicted,
    )


def _binomial(
    request: FitChoicesRequest, inputs: PlacedChoices, work: Work
) -> tuple[Standings, list[PredictedAccuracy]]:
    units = np.array([1 / inputs.axis.unit, inputs.axis.unit])

    def describe(model: ChoiceLikelihood, values: Floats) -> dict[str, Floats]:
        return dict(zip(model.parameters, (values * units[: values.shape[1]]).T, strict=True))

    standings, predicted = compare([part.contest for part in inputs.parts], describe, request, work), []
    for part, values, fits in zip(inputs.parts, standings.values, standings.fits, strict=True):
        for fit, (name, model) in zip(fits, part.contest.models.items(), strict=True):
            work.stop_if_cancelled()
            means = cell_means(
                part.mean_index, model.accuracy(values[name])[model.pair_index], part.contest.design.weight
            )
            fit.mse = float(np.mean((means - part.observed.mean) ** 2))
            predicted += _predictions(part, name, means)
    return standings, predicted


def _range_matched(
    request: FitChoicesRequest, inputs: PlacedChoices, work: Work
) -> tuple[Standings, list[PredictedAccuracy]]:
    """As in the paper, the groups share each model's memory SD; each condition has its own."""
    together: dict[tuple[str, str], list[int]] = {}
    for number, part in enumerate(inputs.parts):
        for name in part.contest.models:
            together.setdefault((part.contest.condition, name), []).append(number)
    span = float(np.ptp(inputs.domain))
    chunks = [
        ([_panel(inputs.parts[n], name) for n in numbers], span) for (_, name), numbers in together.items()
    ]
    found = dict(zip(together, work.collect(_match, chunks), strict=True))

    standings, predicted = Standings([], [], [], []), []
    for number, part in enumerate(inputs.parts):
        standings.fits.append([])
        for name in part.contest.models:
            fit, at = (
                found[part.contest.condition, name],
                together[part.contest.condition, name].index(number),
            )
            free = name != "null"
            row = PooledFit(
                group=part.contest.group,
                condition=part.contest.condition,
                model=name,
                trials=part.contest.design.trials if inputs.counted else None,
                parameters=int(free),
                memory_sd=fit.memory_sd * inputs.axis.unit if free else None,
                mse=defined(fit.mse[at]),
                converged=True,
                on_bound=["memory_sd"] if free and fit.on_bound else [],
            )
            standings.fits[-1].append(row)
            predicted += _predictions(part, name, fit.raw[at], fit.matched[at])
    standings.notes.append(
        "Range matching has no likelihood, so it gives no LL, AIC, BIC, fits by subject or intervals. "
        "It stretches the model's means to the observed range, and is undefined where they are all equal."
    )
    if min(len(part.labels) for part in inputs.parts) < 3:
        standings.notes.append("Some groups have fewer than three means, so only their order can be fitted.")
    return standings, predicted


def _predictions(
    part: ChoicePart, model: str, raw: Floats, matched: Floats | None = None
) -> list[PredictedAccuracy]:
    stretched = [None] * len(raw) if matched is None else map(defined, matched)
    return [
        PredictedAccuracy(**part.names(), model=model, label=label, p_correct=p, range_matched=value)
        for label, p, value in zip(part.labels, raw, stretched, strict=True)
    ]


def _panel(part: ChoicePart, name: str) -> Panel:
    model = part.contest.models[name]
    keys, member = np.unique(model.pair_index * MOST_MEANS + part.mean_index, return_inverse=True)
    pair, mean_index = np.divmod(keys, MOST_MEANS)
    weight = sums(member, part.contest.design.weight)
    return Panel(
        model.categories, model.target[pair], model.step[pair], mean_index, part.observed.mean, weight
    )


def _match(chunk: tuple[list[Panel], float]) -> RangeMatchedFit:
    panels, span = chunk
    return fit_range_matched(panels, PAPER_GRID * span, 1 / span)


FIT_CHOICES = Analysis(
    kind="fit-choices",
    summary="Fit and compare category adjustment models on 2AFC trials or proportions",
    request=FitChoicesRequest,
    result=FitChoicesResult,
    load=place_choices,
    run=_fit,
)
